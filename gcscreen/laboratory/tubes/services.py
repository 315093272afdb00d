"""Recording what happens to tubes. Each function acts on a tube only as it stands now."""

import secrets
from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries.tubes import (
    AboutTube,
    Drawn,
    GivenUp,
    GivingUp,
    Received,
    Rejected,
    Rejection,
    Sent,
)
from gcscreen.screening.domain.patient_record import Origin, PatientRecord, ScreeningRecord
from gcscreen.screening.domain.tubes import GIVEN_UP, OUTSTANDING, TubeStatus, tubes_of
from gcscreen.screening.models import LabelSheet, Screening, Tube
from gcscreen.screening.queries.tubes import long_ago
from gcscreen.screening.services import specimen_numbers
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.submit import editing, submit_one
from scoring.fields import Values
from scoring.problems import Problem
from scoring.rules.blood import SPOILED_BY


def may_draw(patient: PatientRecord, screening: ScreeningRecord) -> bool:
    """Whether to offer to record a new tube."""
    is_awaited = any(tube.is_outstanding for tube in tubes_of(screening))
    return patient.clinic.tracks_specimens and not is_awaited


@transaction.atomic
def draw(actor: Actor, screening_id: int, values: Values) -> str:
    """Blood taken after the visit. Returns the tube's number, which the site gives if need be."""
    patient_id = Screening.objects.get(pk=screening_id).patient_id
    with editing(actor, [patient_id]) as (patient,):
        if patient.has_withdrawn:
            raise Problem(_("This patient has withdrawn consent."))
        if number := values.get("specimen_id"):
            specimen_numbers.check_is_free(patient.clinic, number)
        number = number or specimen_numbers.issue(1)[0]
        screening = patient.screening(screening_id)
        if number.upper() in map(str.upper, screening.specimen_ids):
            raise Problem(_("Another tube has this number. Use a new label."), "specimen_id")
        screening.entries.add(Drawn(on=patient.clinic.today(), number=number.upper()))
    # What was said of an earlier tube is not true of this one.
    said = {name: values.get(name, "") for name in SPOILED_BY} | {"specimen_id": number}
    change = Change(patient.clinic.pk, said, screening_id=screening_id, by_hand=True)
    submit_one(actor, change.but(cause=Cause.DRAWN))
    return number


def send(actor: Actor, tube_ids: Collection[int]) -> int | None:
    """Returns the number of the shipping list, if any of them was still to be sent."""
    # At random, so that it differs from any number in another site's export.
    shipment = 10**8 + secrets.randbelow(9 * 10**8)
    was_sent = _record(actor, tube_ids, [TubeStatus.DRAWN], Sent, shipment=shipment)
    return shipment if was_sent else None


def receive(actor: Actor, tube_ids: Collection[int]) -> list[int]:
    return _record(actor, tube_ids, [TubeStatus.DRAWN, TubeStatus.SENT, *GIVEN_UP], Received)


@transaction.atomic
def reject(actor: Actor, tube_ids: Collection[int], reason: str, note: str = "") -> list[int]:
    """A tube that has been reported loses its results, unless its number may be in use again."""
    if reason == Rejection.OTHER and not note:
        raise Problem(_("Say what the reason is."), "note")
    done = _record(actor, tube_ids, OUTSTANDING, Rejected, note, reason=Rejection(reason))
    for tube in own_tubes(actor, tube_ids):
        if tube.status == TubeStatus.REPORTED and tube.drawn_on >= long_ago(tube.clinic.today()):
            specimen = {"specimen_id": tube.number}
            change = Change(tube.clinic_id, specimen, screening_id=tube.screening_id, note=note)
            submit_one(actor, change.but(rejects=Rejection(reason), by_hand=True))
            done.append(tube.id)
    return done


def give_up(actor: Actor, tube_ids: Collection[int], reason: str, note: str = "") -> list[int]:
    return _record(actor, tube_ids, OUTSTANDING, GivenUp, note, reason=GivingUp(reason))


def reserve_labels(clinic: Clinic, count: int) -> LabelSheet:
    sheet = LabelSheet.objects.create(clinic=clinic)
    specimen_numbers.issue(count, sheet)
    return sheet


def own_tubes(actor: Actor, tube_ids: Collection[int]) -> list[Tube]:
    """Those that the actor may handle, in this order."""
    found = Tube.objects.select_related("patient", "clinic", "screening").in_bulk(tube_ids)
    tubes = (found[id] for id in tube_ids if id in found)
    return [tube for tube in tubes if actor.can(Can.ENTER_RESULTS, tube.clinic_id)]


def _record(
    actor: Actor,
    tube_ids: Collection[int],
    statuses: Collection[str],
    kind: type[AboutTube],
    note: str = "",
    **data: Any,
) -> list[int]:
    """Add an entry for each tube that has one of these statuses. Returns their IDs."""
    with editing(actor, {tube.patient_id for tube in own_tubes(actor, tube_ids)}) as patients:
        locked, done = {patient.id: patient for patient in patients}, []
        for tube in own_tubes(actor, tube_ids):
            if tube.number and tube.status in statuses and tube.patient_id in locked:
                patient = locked[tube.patient_id]
                content = kind(on=patient.clinic.today(), number=tube.number, **data)
                patient.screening(tube.screening_id).entries.add(content, Origin(note))
                done.append(tube.id)
    return done
