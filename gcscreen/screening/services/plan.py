"""A batch of changes worked out in memory, ready to be written at once or staged."""

from collections.abc import Collection, Iterable, Sequence

from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import partition

from gcscreen.audit.log import audit_rows
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.core.rows import reserve_ids
from gcscreen.screening.domain.entries.h_pylori import HpTreatment
from gcscreen.screening.domain.field_groups import FINDINGS, answers_in
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.models import Entry
from gcscreen.screening.services.changes import Change, Statement
from gcscreen.screening.services.matching import erased_keys
from gcscreen.screening.services.matching.patient_index import PatientIndex, concerned
from gcscreen.screening.services.planner import Planner, Result
from gcscreen.screening.services.storage import statements, store
from scoring.problems import Problem


def plan(
    actor: Actor,
    changes: Sequence[Change],
    import_id: int | None,
    lock: bool,
    patient_ids: Iterable[int] = (),
) -> tuple[list[Result], store.Writes]:
    """New patients take the `patient_ids`, if the caller has reserved some."""
    planner, now = planner_for(changes, lock), timezone.now()
    results = {}
    # Statements and entries are numbered together, so that their IDs give one order.
    for id, change in zip(reserve_ids(Entry, len(changes)), changes, strict=True):
        received = as_received(change, planner.clinics[change.clinic_id])
        statement = Statement(id, received, now, actor.user_id, import_id)
        if problem := refusal(actor, change):
            results[id] = Result(statement, "refused", problem=problem)
        else:
            results[id] = planner.apply(statement, change.seen)
    planner.settle(results, results, after=max(results, default=0))
    new = (each.patient for each in results.values() if each.screening and not each.patient_id)
    for patient, id in zip(filter(None, new), patient_ids, strict=False):
        patient.id = id
    return list(results.values()), writes_for(results.values(), actor.user_id)


def as_received(change: Change, clinic: Clinic) -> Change:
    """With the clinic's present settings, so that deriving it again gives the same result."""
    return change.but(seen=None, kit=clinic.kit, rule=change.rule or clinic.scoring_rule.version)


def planner_for(changes: Sequence[Change], lock: bool) -> Planner:
    clinics = Clinic.objects.in_bulk({change.clinic_id for change in changes})
    index = PatientIndex(store.load(concerned(changes), lock))
    return Planner(clinics, index, erased_keys.finder(changes))


def writes_for(results: Collection[Result], user_id: int | None) -> store.Writes:
    joined = [result for result in results if result.screening]
    patients = dict.fromkeys(result.patient for result in joined if result.patient)
    repeated, changed = map(list, partition(lambda patient: patient.is_changed, patients))
    writes = store.writes(changed, user_id, repeated=repeated)
    said = (
        statements.placed(each.statement, each.patient_id, each.screening_id) for each in joined
    )
    # The answer to such a row names the patient.
    named = {each.patient for each in results if each.hold is Hold.SOMEONE_ELSE}
    seen = [(Action.LIST.value, *patient.key) for patient in named if patient]
    writes.tables += [statements.rows(said), audit_rows(user_id, seen)]
    return writes


def refusal(actor: Actor, change: Change) -> Problem | None:
    if (field := _not_allowed(actor, change)) is not None:
        return Problem(_("Your role at this clinic may not enter this."), field)
    if change.values.get("name") == "":
        return Problem(_("A name can be corrected, but not left blank."), "name")
    return None


def _not_allowed(actor: Actor, change: Change) -> str | None:
    """A field that the actor may not enter. Blank stands for the whole change."""
    clinic_id, values = change.clinic_id, change.values
    if not actor.can(Can.ENTER_FINDINGS if change.entries else Can.ENTER_RESULTS, clinic_id):
        return ""
    given: Collection[str] = ()
    if not actor.can(Can.REGISTER, clinic_id):
        given = answers_in(values) or HpTreatment.columns.keys() & values
    if not given and not actor.can(Can.ENTER_FINDINGS, clinic_id):
        given = FINDINGS.intersection(values)
    return min(given) if given else None
