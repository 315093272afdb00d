"""The lists that a clinic works from. What is overdue follows from the date; nothing expires."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext_lazy as _
from more_itertools import map_reduce

from gcscreen.clinics.models import Clinic, Role
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.labels import STEPS
from gcscreen.screening.domain.tubes import OUTSTANDING
from gcscreen.screening.models import Screening, WaitingRow
from gcscreen.screening.queries.questionnaires import patients_with_alarms

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

QUEUE_ORDER = ("priority", "since", "id")
RECALL_STEPS = ("recall_gastroscopy", "recall_screening")


class Worklist(NamedTuple):
    title: "StrOrPromise"
    purpose: "StrOrPromise"
    roles: tuple[str, ...]
    holds: Callable[[date], Q]
    # Whether the endoscopy unit that a patient is referred to has them on its list too.
    is_at_unit: bool = True


def _at(*steps: str) -> Callable[[date], Q]:
    return lambda today: Q(step__in=steps)


_NURSE, _CLINICIAN, _LAB = Role.NURSE, Role.CLINICIAN, Role.LAB

# fmt: off
WORKLISTS = {
    "urgent": Worklist(
        _("Urgent"), _("Alarm symptoms. They stay here until they are scoped."),
        (_NURSE, _CLINICIAN), lambda today: Q(priority=0)),
    "changed": Worklist(
        _("Changed since acted on"), _(
            "The record changed after the decision. A clinician must look again."),
        (_CLINICIAN,), lambda today: Q(changed=True)),
    "closing": Worklist(
        STEPS["closing"], _(
            "Someone asked to end follow-up, but an alarm symptom or a finding still needs care."),
        (_CLINICIAN,), _at("closing")),
    "answers": Worklist(
        STEPS["answers"], _("A missing answer could change the referral."),
        (_NURSE,), _at("answers")),
    "blood": Worklist(
        STEPS["blood"], _("A blood result is needed, or a tube has no result yet."),
        (_NURSE, _LAB), lambda today: Q(step="blood") | Q(tube__in=OUTSTANDING), False),
    "repeat_blood": Worklist(
        STEPS["repeat_blood"], _(
            "A result could not be used, or was not enough to decide on referral."),
        (_NURSE, _LAB), _at("repeat_blood")),
    "decision": Worklist(
        STEPS["decision"], _("Accept or override the recommendation."),
        (_CLINICIAN,), _at("decision")),
    "plan": Worklist(
        STEPS["plan"], _(
            "No recall rule fits these patients. A clinician must choose the next step."),
        (_CLINICIAN,), _at("plan")),
    "to_book": Worklist(
        STEPS["to_book"], _("Referred, with no appointment. The most pressing come first."),
        (_NURSE,), _at("to_book")),
    "booked": Worklist(
        STEPS["booked"], _("Gastroscopy appointments from today on."),
        (_NURSE, _CLINICIAN), lambda today: Q(step="booked", due__gte=today)),
    "missed": Worklist(
        STEPS["missed"], _("Did not come, or the appointment has passed with nothing recorded."),
        (_NURSE, _CLINICIAN),
        lambda today: Q(step__in=("missed", "booked")) & (Q(step="missed") | Q(due__lt=today))),
    "pathology": Worklist(
        STEPS["pathology"], _("Scoped, with the report or the histology still to enter."),
        (_CLINICIAN,), _at("report", "pathology")),
    "treatment": Worklist(
        STEPS["treatment"], _("Cancer or neoplasia that needs treatment, with none recorded."),
        (_CLINICIAN,), _at("treatment")),
    "recall": Worklist(
        _("Recall due"), _("Due for a gastroscopy or another screening."),
        (_NURSE,), lambda today: Q(step__in=RECALL_STEPS, due__lte=today)),
    "calls": Worklist(
        _("Calls due"), _("A call was promised for today or earlier."),
        (_NURSE,), lambda today: Q(next_call__lte=today)),
}
# fmt: on


def worklist(name: str, *clinics: Clinic) -> QuerySet[Screening]:
    """These clinics' own screenings on a list, and those referred to their endoscopy units."""
    return Worklists(clinics)[name]


class Worklists:
    """By name, the lists of some clinics together. Their todays may differ."""

    def __init__(self, clinics: Sequence[Clinic]) -> None:
        by_day = map_reduce(clinics, Clinic.today)
        self._by_day = {today: _ids(some) for today, some in by_day.items()}
        # Where the units add nobody, leaving them out lets an index alone answer the query.
        has_others = len(clinics) < Clinic.objects.count()
        self._is_from_outside = ~Q(clinic__in=_ids(clinics)) if has_others else None

    def __getitem__(self, name: str) -> QuerySet[Screening]:
        chosen, found = WORKLISTS[name], Q(pk__in=())
        for today, ids in self._by_day.items():
            found |= _at_clinics(chosen.holds(today), ids)
            if chosen.is_at_unit and self._is_from_outside:
                found |= Q(chosen.holds(today), self._is_from_outside, unit__in=ids)
        return Screening.objects.filter(found)


def _at_clinics(holds: Q, ids: RawSQL) -> Q:
    """Given alternatives in one condition, SQLite would walk through all of a clinic's rows."""
    if holds.connector != Q.OR:
        return Q(holds, clinic__in=ids)
    own = Screening.objects.filter(clinic__in=ids).values("pk")
    first, *others = (own.filter(each) for each in holds.children)
    return Q(pk__in=first.union(*others, all=True))


def _ids(clinics: Sequence[Clinic]) -> RawSQL:
    """As parameters, 115 IDs take Django longer to prepare than the database takes to answer."""
    return RawSQL(",".join(f"{clinic.pk:d}" for clinic in clinics), ())


def unmatched_rows() -> QuerySet[WaitingRow]:
    """Those under Unmatched results that name a patient, and so may belong in a record."""
    rows = WaitingRow.objects.filter(status=WaitingRow.Status.WAITING, is_repeat=False)
    return rows.filter(patient__isnull=False).exclude(hold=Hold.NOTHING_TO_WITHDRAW)


def waiting_news(clinics: Sequence[Clinic], patient_ids: Sequence[int]) -> dict[int, str]:
    """By patient ID, a code of `WHY_LOOK` for what could change the result and is not in it yet."""
    named = unmatched_rows().filter(patient__in=patient_ids).values_list("patient", flat=True)
    alarmed = patients_with_alarms(clinics)
    return dict.fromkeys(named, "unmatched") | dict.fromkeys(alarmed, "phone_alarm")
