"""An export's columns, and the data dictionary that describes them."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from gcscreen.exchange import history_column
from gcscreen.screening.domain import labels
from gcscreen.screening.domain.codes import TreatmentKind
from gcscreen.screening.domain.entries.decisions import Call
from gcscreen.screening.domain.entries.h_pylori import HpStep
from gcscreen.screening.domain.field_groups import H_PYLORI
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.h_pylori import HP_REASONS
from gcscreen.screening.domain.patient_record import ScreeningRecord
from gcscreen.screening.domain.tubes import tubes_of
from scoring import options
from scoring.fields import FIELDS, IDENTIFYING, KIT
from scoring.kinds import Choice, Choices, Day, Kind, Number, Result, Text


class Stored(NamedTuple):
    """The columns of `Screening` that follow from the patient's whole record."""

    step: str
    reason: str | None
    due: date | None
    hp_step: str | None
    hp_reason: str | None


class Subject(NamedTuple):
    screening: ScreeningRecord
    state: FollowupState
    stored: Stored
    follows_h_pylori: bool
    has_unmatched_row: bool

    @property
    def routine(self) -> str:
        by_the_rule = self.screening.assessment.routine
        is_doubted = by_the_rule and (self.has_unmatched_row or tubes_of(self.screening).unsettled)
        return "no" if is_doubted else by_the_rule


class Derived(NamedTuple):
    label: Any
    kind: Kind
    value: Callable[[Subject], object]


def _worst(state: FollowupState, scale: str) -> int | None:
    stages = [getattr(exam, scale) for exam in state.exams]
    return max([stage for stage in stages if stage is not None], default=None)


def _decided(subject: Subject) -> str | None:
    decision = subject.state.decision
    return None if decision is None else "yes" if decision.refer else "no"


def _due_time(subject: Subject) -> str | None:
    booking = subject.state.booking if subject.stored.step == "booked" else None
    return f"{booking.time:%H:%M}" if booking and booking.time else None


_COUNT, _YES_NO = Number(0, 1000), Choice(options.YES_NO)
# Worked out from the record, so an import passes over them.
# fmt: off
DERIVED = {
    "score_min": Derived(_("Lowest possible score"), _COUNT,
                         lambda s: s.screening.assessment.score_min),
    "score_max": Derived(_("Highest possible score"), _COUNT,
                         lambda s: s.screening.assessment.score_max),
    "tier": Derived(_("Tier"), Choice(options.ANY_TIER), lambda s: s.screening.assessment.tier),
    "recommendation": Derived(_("Recommendation"), Choice(options.RECOMMENDATIONS),
                              lambda s: s.screening.assessment.recommendation),
    "rule": Derived(_("Rule and version"), Text(), lambda s: s.screening.assessment.rule),
    "routine": Derived(_("A “no referral” that may be accepted in bulk"), _YES_NO,
                       lambda s: s.routine),
    "step": Derived(_("Status"), Choice(labels.STEPS), lambda s: s.stored.step),
    "step_reason": Derived(_("Reason for the status"), Choice(labels.REASONS),
                           lambda s: s.stored.reason),
    "due_date": Derived(_("Appointment or recall date"), Day(), lambda s: s.stored.due),
    "clinician_referred": Derived(_("The clinician decided to refer"), _YES_NO, _decided),
    "referral_date": Derived(_("Date of a recorded referral"), Day(),
                             lambda s: s.state.referred_on),
    "calls": Derived(_("Calls logged"), _COUNT,
                     lambda s: len(s.screening.entries.of_kind(Call))),
    "gastroscopies": Derived(_("Gastroscopies"), _COUNT, lambda s: len(s.state.exams)),
    "olga": Derived(_("Highest OLGA stage"), _COUNT, lambda s: _worst(s.state, "olga")),
    "olgim": Derived(_("Highest OLGIM stage"), _COUNT, lambda s: _worst(s.state, "olgim")),
    "interval_cancer_date": Derived(_("Date of an interval cancer"), Day(),
                                    lambda s: getattr(s.state.interval_cancer, "on", None)),
    "treatment": Derived(_("Treatment"), Choice(dict(TreatmentKind.choices)),
                         lambda s: s.state.treatment and s.state.treatment.treatment),
    "hp_step": Derived(_("H. pylori step"), Choice(dict(HpStep.choices)),
                       lambda s: s.stored.hp_step if s.follows_h_pylori else None),
    "hp_step_reason": Derived(_("Reason for the H. pylori step"), Choice(HP_REASONS),
                              lambda s: s.stored.hp_reason if s.follows_h_pylori else None),
    "appointment_time": Derived(_("Time of the appointment, at the unit"), Text(), _due_time),
}
# fmt: on
_OTHERS: Mapping[str, tuple[Any, Kind]] = {
    "pseudonym": (_("The same for one patient in every export from this site"), Text()),
    **{name: (field.label, Text()) for name, field in KIT.items()},
    "history": (_("Earlier values, decisions, referrals, pathology and calls, as JSON"), Text()),
}
BESIDES_FIELDS = frozenset((*_OTHERS, *DERIVED, *history_column.COLUMNS))


def columns(identified: bool) -> dict[str, tuple[Any, Kind]]:
    """The label and kind of each column, in order."""
    every = {
        "pseudonym": _OTHERS["pseudonym"],
        **{
            name: (field.label, field.kind)
            for name, field in FIELDS.items()
            if name not in H_PYLORI
        },
        **{name: (label, kind) for name, (label, kind, _value) in DERIVED.items()},
        **_OTHERS,
    }
    left_out = {"pseudonym"} if identified else {"history", "appointment_time", *IDENTIFYING}
    return {name: column for name, column in every.items() if name not in left_out}


def dictionary(described: Mapping[str, tuple[Any, Kind]]) -> Iterator[list[str]]:
    yield [str(heading) for heading in (_("Column"), _("Meaning"), _("Values"), _("Note"))]
    for name, (label, kind) in described.items():
        yield [name, str(label), _values(kind), str(FIELDS[name].help) if name in FIELDS else ""]


def _values(kind: Kind) -> str:
    if isinstance(kind, Choice):
        listed = "; ".join(f"{code} = {label}" for code, label in kind.options.items())
        return (
            _("Joined by |: %(codes)s") % {"codes": listed} if isinstance(kind, Choices) else listed
        )
    if isinstance(kind, Number | Result):
        words = (
            _("A number, perhaps after <, <=, > or >=")
            if isinstance(kind, Result)
            else _("A number")
        )
        return f"{words} ({kind.unit})" if kind.unit else str(words)
    return "YYYY-MM-DD" if isinstance(kind, Day) else str(_("Text"))
