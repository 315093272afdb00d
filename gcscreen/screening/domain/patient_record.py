"""A patient's whole record in memory: what the write path changes and the patient's pages show."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple, TypeVar

from gcscreen.clinics.models import Clinic
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries.assessments import Assessed, Retraction
from gcscreen.screening.domain.entries.base import Content
from gcscreen.screening.domain.entries.links import NOWHERE, Elsewhere
from gcscreen.screening.domain.entries.moves import Joined
from gcscreen.screening.domain.entries.person import Consent, Erasure, FurtherId, Merge
from gcscreen.screening.domain.tubes import tubes_of
from scoring.fields import FIELDS, Values
from scoring.remembered import Results, results_of
from scoring.rules.assessment import Assessment
from scoring.rules.facts import facts_of
from scoring.rules.model import Facts
from scoring.rules.registry import VERSIONS
from scoring.rules.rule import Rule

C = TypeVar("C", bound=Content)


class Origin(NamedTuple):
    """Where an entry came from, and why. The store fills in a missing time and user."""

    note: str = ""
    cause: Cause | None = None
    # The marks of the sender's corrections, by which a repeat of one is known.
    stamps: tuple[str, ...] = ()
    at: datetime | None = None
    user_id: int | None = None
    import_id: int | None = None
    statement_id: int | None = None


NO_ORIGIN = Origin()


@dataclass(slots=True, eq=False)
class Entry:
    content: Content
    origin: Origin = NO_ORIGIN
    id: int | None = None
    is_stored: bool = False

    @property
    def is_derived(self) -> bool:
        """Whether it follows from a statement. Otherwise a person recorded it."""
        return self.origin.statement_id is not None or isinstance(self.content, Assessed)

    @property
    def is_act(self) -> bool:
        """Whether someone did it for the patient, here or at another site."""
        return self.content.is_work and not isinstance(self.content, Assessed)

    @property
    def place(self) -> int:
        """Where it stands in the order of all that was said."""
        return self.origin.statement_id or self.id or 0


class Entries(list[Entry]):
    """Entries in the order that they take effect."""

    __slots__ = ()

    def add(self, content: Content, origin: Origin = NO_ORIGIN) -> None:
        self.append(Entry(content, origin))

    def in_force(self) -> list[Entry]:
        """Those that nobody has retracted."""
        for entry in self:
            if type(entry.content) is Retraction:
                gone = {each.content.entry for each in self if type(each.content) is Retraction}
                return [each for each in self if each.id not in gone]
        return self

    def of_kind(self, kind: type[C]) -> list[C]:
        return [each.content for each in self.in_force() if isinstance(each.content, kind)]

    def with_origins(self, kind: type[C]) -> list[tuple[C, Origin]]:
        """Retracted ones too."""
        return [(each.content, each.origin) for each in self if isinstance(each.content, kind)]


class ScreeningRecord:
    """One screening and all that followed from it."""

    __slots__ = (
        "_results",
        "assessment",
        "date",
        "entries",
        "id",
        "inputs",
        "stored",
        "stored_exams",
    )

    inputs: Values
    assessment: Assessment

    def __init__(
        self, day: date, id: int | None = None, stored: tuple[date, str] | None = None
    ) -> None:
        self.id = id
        self.date = day
        self.stored = stored  # The date and profile under which the tallies count it.
        self.stored_exams: tuple[tuple[int, date, int], ...] = ()  # Likewise: unit, date and marks.
        self.entries = Entries()
        self.inputs = {}
        self._results: Results | None = None

    @property
    def facts(self) -> Facts:
        return facts_of(self.inputs)

    @property
    def results(self) -> Results:
        """What today's code makes of its inputs. The stored `assessment` is the one that counts."""
        if self._results is None:
            self._results = results_of(self.rule, self.inputs)
        return self._results

    @property
    def rule(self) -> Rule:
        return VERSIONS[self.assessment.rule]

    @property
    def has_whole_panel(self) -> bool:
        return self.rule.is_whole_panel(self.inputs)

    @property
    def specimen_ids(self) -> list[str]:
        """Its own, those of screenings that it was joined with, and those of earlier tubes."""
        own = [self.inputs["specimen_id"]] if "specimen_id" in self.inputs else []
        if len(self.entries) == 1:
            return own
        joined = (each.not_used.get("specimen_id") for each in self.entries.of_kind(Joined))
        earlier = (
            tube.number for tube in tubes_of(self) if not tube.is_struck_out and tube.is_tracked
        )
        return [*own, *filter(None, joined), *earlier]

    def assess(self, inputs: Values, origin: Origin, rule: Rule | None = None) -> None:
        """Score these inputs, by default with the rule that scored the last ones."""
        self._results = results_of(rule or self.rule, inputs)
        self.inputs, self.assessment = inputs, self._results.assessment
        self.date = date.fromisoformat(inputs["screening_date"])
        self.entries.add(Assessed(inputs=inputs, result=self.assessment), origin)

    def take(self, assessed: Assessed) -> None:
        """Go back to an assessment that its entries hold."""
        self.inputs, self.assessment, self._results = assessed.inputs, assessed.result, None


@dataclass(slots=True, eq=False)
class PatientRecord:
    clinic: Clinic
    details: Values
    id: int | None = None
    revision: int = 0
    merged_into: int | None = None
    screenings: list[ScreeningRecord] = field(default_factory=list)
    # Those about the person and no one screening: corrected details, consent, merges.
    entries: Entries = field(default_factory=Entries)

    @property
    def key(self) -> tuple[int, int]:
        """The clinic's ID and the patient's, as the audit trail takes them."""
        assert self.id is not None
        return self.clinic.pk, self.id

    @property
    def ids(self) -> list[str]:
        """The patient ID, then every other that leads to this record."""
        codes = [self.details.get("patient_id")]
        if self.entries:
            codes += [each.code for each in self.entries.of_kind(FurtherId)]
            codes += [each.other.get("patient_id") for each in self.entries.of_kind(Merge)]
        return [code for code in codes if code]

    @property
    def described(self) -> str:
        name, code, sex, born = (
            FIELDS[field].kind.show(self.details.get(field, ""))
            for field in ("name", "patient_id", "sex", "birth_date")
        )
        return f"{name} ({', '.join(filter(None, (code, sex, born)))})".strip()

    @property
    def known_as(self) -> str:
        name, code = self.details.get("name"), self.details.get("patient_id", "")
        return f"{name} ({code})" if name else code

    @property
    def is_changed(self) -> bool:
        return any(entries and not entries[-1].is_stored for _, entries in self.logs())

    @property
    def elsewhere(self) -> Elsewhere:
        """What the person's other records say."""
        heard = self.entries and self.entries.of_kind(Elsewhere)
        return heard[-1] if heard else NOWHERE

    @property
    def consents(self) -> list[Consent]:
        """This record's answers in order, with any later one from a linked record."""
        answers, news = [], self.elsewhere
        for entry in self.entries.in_force():
            if isinstance(entry.content, Consent):
                answers.append(entry.content)
            elif entry.content is news and news.consent_on:
                answers.append(Consent(on=news.consent_on, given=news.consent_given))
        return answers

    @property
    def has_withdrawn(self) -> bool:
        return bool(self.entries) and self._is_withdrawn_by(self.consents)

    @property
    def has_withdrawn_here(self) -> bool:
        """Whatever a linked record says."""
        return self._is_withdrawn_by(self.entries.of_kind(Consent))

    def _is_withdrawn_by(self, answers: list[Consent]) -> bool:
        latest = max(reversed(answers), key=lambda answer: answer.on, default=None)
        if latest is None or latest.given:
            return self.is_erased
        # On a record that was since merged with this one, a later "yes" made no entry.
        agreed = (each.date for each in self.screenings if each.inputs.get("consent") == "yes")
        return self.is_erased or max(agreed, default=date.min) <= latest.on

    @property
    def is_erased(self) -> bool:
        return any(type(entry.content) is Erasure for entry in self.entries)

    def logs(self) -> Iterator[tuple[ScreeningRecord | None, Entries]]:
        """The patient's own entries, then each screening's."""
        yield None, self.entries
        for screening in self.screenings:
            yield screening, screening.entries

    def screening(self, screening_id: int) -> ScreeningRecord:
        return next(screening for screening in self.screenings if screening.id == screening_id)
