"""Moving patients to another clinic, once that clinic has accepted them."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _
from more_itertools import chunked, map_reduce
from msgspec import UNSET, UnsetType

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.core.rows import put
from gcscreen.patients.domain.ids import new_patient_id
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.entries.moves import Transferred
from gcscreen.screening.domain.entries.person import Details
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.patient_record import Origin, PatientRecord, ScreeningRecord
from gcscreen.screening.models import Transfer, WaitingRow
from gcscreen.screening.services import waiting
from gcscreen.screening.services.identity.hand_over import settle_details
from gcscreen.screening.services.matching.patient_index import ids_in_use
from gcscreen.screening.services.storage import statements, store
from scoring.problems import check_limit

MOST_AT_ONCE = 5000
_CHUNK = 500

# Sent with the `patients`, who are now at their new clinics.
patients_transferred = Signal()


@transaction.atomic
def offer(actor: Actor, patient_ids: Collection[int], to: Clinic, note: str) -> bool:
    """Returns whether they have moved already, as they do when the actor manages both clinics.

    The caller has checked that the actor manages theirs.
    """
    check_limit(len(patient_ids), MOST_AT_ONCE, _("Move at most %(limit)s patients at a time."))
    Transfer.objects.filter(patient__in=patient_ids).delete()
    Transfer.objects.bulk_create(
        Transfer(patient_id=id, to=to, note=note, by_id=actor.user_id) for id in patient_ids
    )
    if is_own := actor.can(Can.MANAGE, to.pk):
        accept(actor, Transfer.objects.filter(patient__in=patient_ids))
    return is_own


def accept(actor: Actor, transfers: QuerySet[Transfer]) -> int:
    """Returns how many patients moved. The caller has checked that the actor may."""
    moved = 0
    for some in chunked(sorted(transfers.values_list("patient_id", flat=True)), _CHUNK):
        with transaction.atomic():
            aliases = Patient.objects.filter(merged_into__in=some).values_list("id", flat=True)
            patients = store.load([*some, *aliases], lock=True)
            offers = transfers.filter(patient__in=some).select_related("to").in_bulk()
            moved += _move(actor, patients, offers)
            Transfer.objects.filter(patient__in=offers).delete()
    return moved


def _move(actor: Actor, loaded: list[PatientRecord], offers: dict[int, Transfer]) -> int:
    staying = {each.id for each in loaded if each.merged_into or each.is_erased}
    offers = {id: each for id, each in offers.items() if id not in staying}
    going = {each: offers[id] for each in loaded if (id := each.merged_into or each.id) in offers}
    audit(actor.user_id, Action.TRANSFER, (patient.key for patient in going))
    taken = ids_in_use({(each.to.pk, patient.ids[0].upper()) for patient, each in going.items()})
    said = map_reduce(statements.load(offers), lambda each: each.patient_id)
    for patient, transfer in going.items():
        to, origin = transfer.to, Origin(transfer.note)
        for screening in patient.screenings:
            unit = _unit_after(screening, patient.clinic, to)
            left = Transferred(
                on=to.today(), clinic_name=patient.clinic.name, left=patient.clinic.pk, unit=unit
            )
            screening.entries.add(left, origin)
        if (to.pk, patient.ids[0].upper()) in taken:
            renamed = patient.details | {"patient_id": new_patient_id()}
            patient.entries.add(Details(old=patient.details, new=renamed))
            patient.details = renamed
        taken.add((to.pk, patient.ids[0].upper()))
        patient.clinic = to
        pinned = (each.without({"patient_id"}, to.pk) for each in said.get(patient.id, ()))
        put(statements.rows(each._replace(is_pinned=True) for each in pinned))
    store.replace([each.key[1] for each in going], list(going), actor.user_id, Action.TRANSFER)
    for patient in going:
        if not patient.merged_into:
            settle_details(patient, actor.user_id)
    _move_waiting_rows(offers)
    patients_transferred.send(PatientRecord, patients=list(going))
    waiting.retry_for(list(going), actor.user_id)
    return len(offers)


def _unit_after(screening: ScreeningRecord, left: Clinic, to: Clinic) -> int | UnsetType | None:
    """A gastroscopy that is booked, or not yet reported, stays where it is."""
    state = FollowupState(screening)
    if state.unit_id == to.pk:
        return None
    is_under_way = (state.referral and state.referral.appointment) or any(
        exam.awaits_pathology for exam in state.exams
    )
    return left.pk if is_under_way and left.has_endoscopy and not state.unit_id else UNSET


def _move_waiting_rows(offers: dict[int, Transfer]) -> None:
    rows = WaitingRow.objects.filter(patient__in=offers, status=WaitingRow.Status.WAITING)
    rows.filter(hold=Hold.SOMEONE_ELSE).update(patient=None)
    for row in rows:
        assert row.patient_id is not None
        waiting.hand_over(row, offers[row.patient_id].to)
        row.save()
