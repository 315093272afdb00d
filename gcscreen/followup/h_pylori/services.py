"""Recording the H. pylori pathway from its forms. The caller has checked that the actor may."""

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.followup.domain import wrong_step
from gcscreen.screening.domain.entries.assessments import Retraction
from gcscreen.screening.domain.entries.h_pylori import HpReport, HpStop, StopReason
from gcscreen.screening.domain.h_pylori import course_of
from gcscreen.screening.domain.pathway import play
from gcscreen.screening.domain.patient_record import Origin, PatientRecord
from gcscreen.screening.services.applying.reported_h_pylori import amended_by
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.which_screening import joinable, latest_by
from gcscreen.screening.services.submit import editing, submit_one
from scoring.problems import Problem


def record(actor: Actor, patient: PatientRecord, report: HpReport, note: str) -> None:
    screening = latest_by(joinable(patient), str(report.on))
    if screening is None:
        raise Problem(_("This date is before the screening."), report.needed[0])
    held = amended_by(patient, report)
    if held and not note and not held.values.items() <= (held.values | report.values).items():
        raise Problem(_("That day has another report. Say why it is amended."), "reason")
    where = {"screening_id": screening.id, "note": note}
    submit_one(actor, Change(patient.clinic.pk, report.values, by_hand=True).but(**where))


def stop(actor: Actor, patient_id: int, step: str, why: str, note: str) -> None:
    """`step` is the one that the form showed."""
    with editing(actor, [patient_id]) as (patient,):
        course = course_of(patient, play(patient))
        if not (course and course.is_open and course.step == step):
            raise wrong_step()
        entry = HpStop(on=patient.clinic.today(), step=course.step, reason=StopReason(why))
        course.screening.entries.add(entry, Origin(note))


def resume(actor: Actor, patient_id: int, note: str) -> None:
    with editing(actor, [patient_id]) as (patient,):
        course = course_of(patient, play(patient))
        if not (course and course.stop):
            raise wrong_step()
        for screening in patient.screenings:
            for entry in list(screening.entries.in_force()):
                if entry.content == course.stop and entry.id:
                    screening.entries.add(Retraction(entry=entry.id), Origin(note))
