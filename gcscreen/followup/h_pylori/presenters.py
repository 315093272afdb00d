"""The H. pylori pathway on the home page, in its lists and on a patient's page."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from more_itertools import map_reduce

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.domain.entries.h_pylori import HpStep
from gcscreen.screening.domain.h_pylori import HP_REASONS, OPEN_STEPS, course_of
from gcscreen.screening.domain.pathway import play
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.queries.h_pylori import at_steps
from scoring.rules.choices import ticked
from scoring.rules.h_pylori import AFTER_TREATMENT, OFF_ACID_SUPPRESSANTS, OFF_ANTIBIOTICS


class Action(NamedTuple):
    title: Any
    needs: Can


class Guide(NamedTuple):
    purpose: Any
    done_by: str


ACTIONS = {
    "hp_test": Action(_("Enter a breath or stool test"), Can.ENTER_RESULTS),
    "hp_treatment": Action(_("Record H. pylori treatment"), Can.REGISTER),
    "hp_stop": Action(_("Stop H. pylori follow-up"), Can.REGISTER),
    "hp_resume": Action(_("Resume H. pylori follow-up"), Can.REGISTER),
}
GUIDES = {
    HpStep.CONFIRM: Guide(_("An antibody does not show an active infection."), "hp_test"),
    HpStep.TREAT: Guide(_("A clinician chooses the treatment."), "hp_treatment"),
    HpStep.TEST_FOR_CURE: Guide(_("By breath or stool test, never by antibody."), "hp_test"),
}


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    following = [clinic for clinic in clinics if clinic.follows_h_pylori]
    if not any(actor.can(Can.REGISTER, clinic.pk) for clinic in following):
        return
    by_day = map_reduce(following, Clinic.today).items()
    for step in OPEN_STEPS:
        size = at_steps([step], following).count()
        due = sum(at_steps([step], some).filter(hp_due__lte=day).count() for day, some in by_day)
        note = labelled(_("Due by today"), f"{due:,}") if due < size else ""
        url = reverse("hp_list", args=[step.value])
        yield Task(Stage.H_PYLORI, step.label, size, url, note=note)


def washout() -> str:
    weeks = {"acid": OFF_ACID_SUPPRESSANTS, "antibiotics": OFF_ANTIBIOTICS, "cure": AFTER_TREATMENT}
    return gettext(
        "Test after %(acid)d weeks off acid suppressants and %(antibiotics)d weeks off antibiotics "
        "and bismuth, and at least %(cure)d weeks after treatment ends."
    ) % {name: wait.days // 7 for name, wait in weeks.items()}


class Panel:
    def __init__(self, actor: Actor, patient: PatientRecord, screening: ScreeningRecord) -> None:
        self.course = course = course_of(patient, play(patient))
        self.guide = GUIDES.get(course.step) if course else None
        self.reason = HP_REASONS.get(course.reason, "") if course else ""
        self.is_due = bool(course and (course.due or date.max) <= patient.clinic.today())
        self.washout = washout()
        self.may_be_pregnant = patient.details.get("sex") != "male"
        self.was_pregnant = "pregnancy" in ticked(patient.screenings[-1].inputs.get("exclusions"))
        self.awaits_blood = patient.screenings[-1].assessment.recommendation == "incomplete"
        applies = {
            "hp_test": not patient.is_erased,
            "hp_treatment": not patient.is_erased,
            "hp_stop": course and course.is_open,
            "hp_resume": course and course.stop and not patient.has_withdrawn,
        }
        self.links = {
            name: (action.title, reverse(name, args=[screening.id]))
            for name, action in ACTIONS.items()
            if applies[name] and actor.can(action.needs, patient.clinic.pk)
        }

    @classmethod
    def of(cls, actor: Actor, patient: PatientRecord, screening: ScreeningRecord) -> "Panel | None":
        return cls(actor, patient, screening) if patient.clinic.follows_h_pylori else None
