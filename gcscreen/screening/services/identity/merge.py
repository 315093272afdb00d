"""Merging two records of one patient."""

from collections.abc import Iterator
from datetime import date

from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import recall_months
from gcscreen.core.rows import put
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.codes import Cause, ReferralStatus
from gcscreen.screening.domain.entries.decisions import Referral
from gcscreen.screening.domain.entries.person import Merge
from gcscreen.screening.domain.field_groups import DETAILS
from gcscreen.screening.domain.pathway import play, priority, steps
from gcscreen.screening.domain.patient_record import Entries, Origin, PatientRecord
from gcscreen.screening.models import WaitingRow
from gcscreen.screening.services import waiting
from gcscreen.screening.services.identity.hand_over import hand_over, personalise
from gcscreen.screening.services.matching.same_person import agrees
from gcscreen.screening.services.storage import statements, store
from scoring.fields import FIELDS
from scoring.problems import Problem

# The two records agree on these, and each one's screenings were scored with them.
_SCORED = {"sex", "birth_date"}


@transaction.atomic
def merge(actor: Actor, kept_id: int, other_id: int, note: str) -> None:
    """Move everything to the kept record. The other's ID still leads to it."""
    loaded = {patient.id: patient for patient in store.load([kept_id, other_id], lock=True)}
    kept, other, origin = loaded.get(kept_id), loaded.get(other_id), Origin(note)
    if not (kept and other):
        raise Problem(_("One of these records has been merged or erased."))
    check_may_merge(kept, other)
    statements.pin([kept_id])
    said = [each.without(DETAILS - _SCORED) for each in statements.load([other_id])]
    about_patient = (each for each in said if each.screening_id is None)
    put(statements.rows(each._replace(patient_id=kept_id) for each in about_patient))

    kept.entries = Entries(sorted([*kept.entries, *other.entries], key=lambda each: each.place))
    kept.entries.add(Merge(other=other.details), origin)
    kept.details = other.details | kept.details
    for screening in kept.screenings:
        personalise(screening, kept, origin)
    for screening in list(other.screenings):
        its_own = [each for each in said if each.screening_id == screening.id]
        hand_over(screening, other, kept, its_own, origin)
    _leave_one_referral(kept)
    other.merged_into, other.entries = kept_id, Entries()
    Patient.objects.filter(merged_into=other_id).update(merged_into=kept_id)
    WaitingRow.objects.filter(patient=other_id).update(patient=kept_id)
    store.replace([kept_id, other_id], [kept, other], actor.user_id, Action.MERGE)
    waiting.retry_for([kept], actor.user_id)


def _leave_one_referral(patient: PatientRecord) -> None:
    """The first appointment stays, or else the most pressing and latest referral.

    A clinician sets the next step of any other, as after every cancellation.
    """
    patient.screenings.sort(key=lambda screening: screening.date)
    played, today = play(patient), patient.clinic.today()
    all_steps, ranks = steps(patient, played, recall_months()), {}
    for (screening, state), step in zip(played, all_steps, strict=True):
        if step.name in ("to_book", "booked", "missed"):
            day = step.due if state.is_booked and step.due and step.due >= today else date.max
            ranks[screening] = day, priority(screening, state, step), today - screening.date
    for screening in sorted(ranks, key=ranks.__getitem__)[1:]:
        is_booked = ranks[screening][0] != date.max
        ended = Referral(on=today, status=ReferralStatus.CANCELLED, must_be_told=is_booked)
        screening.entries.add(ended, Origin(cause=Cause.MERGE))


def check_may_merge(kept: PatientRecord, other: PatientRecord) -> None:
    is_gone = any(each.merged_into or each.is_erased for each in (kept, other))
    if is_gone or kept.clinic != other.clinic:
        raise Problem(_("One of these records has been merged or erased."))
    for name in differing_details(kept, other):
        if name in ("birth_date", "sex", "national_id"):
            message = _("The records differ on “%(field)s”. Correct one first.")
            raise Problem(message % {"field": FIELDS[name].label})


def differing_details(kept: PatientRecord, other: PatientRecord) -> Iterator[str]:
    for name, value in kept.details.items():
        if name != "patient_id" and not agrees(name, value, other.details.get(name, value)):
            yield name
