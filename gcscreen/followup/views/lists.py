"""The worklists, and what each shows of its patients."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic, Role
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.views import decisions
from gcscreen.laboratory.tubes.services import may_draw
from gcscreen.lists.columns import BulkAction, Column, RowAction
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.models import Screening
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row
from gcscreen.screening.queries.worklists import WORKLISTS, Worklists, worklist
from gcscreen.screening.views.lists import ScreeningList

LOG_CALL = RowAction(_("Log a call"), "call", Can.CONTACT, lambda row: row.may_contact, "inline")


def _at(*steps: str) -> Any:
    return lambda row: row.step.name in steps


def _may_book(row: Row) -> bool:
    is_due = row.step.name in ("to_book", "missed", "recall_gastroscopy")
    return row.may_contact and (is_due or (row.step.is_urgent and row.step.name == "decision"))


BOOK = RowAction(_("Book"), "book", Can.CONTACT, _may_book)
PRINT_LETTERS = BulkAction(
    _("Print letters"), "print_letters", Can.CONTACT, lambda row: row.may_contact
)
BOOK_TOGETHER = BulkAction(
    _("Book those ticked"),
    "book_together",
    Can.CONTACT,
    lambda row: row.may_contact and (row.unit or row.patient.clinic).keeps_diary,
)
ATTENDANCE = RowAction(_("Attendance"), "referral", Can.CONTACT, _at("booked"), "inline")


DRAW_BLOOD = RowAction(
    _("Draw blood"),
    "draw_blood",
    Can.ENTER_RESULTS,
    lambda row: may_draw(row.patient, row.screening),
)


class Worklist(ScreeningList):
    name: str
    stage: Stage
    task: Any  # The list's name on Home.
    is_pressing = False
    shows: Sequence[Column]

    def __init_subclass__(cls) -> None:
        cls.title, cls.purpose = WORKLISTS[cls.name].title, WORKLISTS[cls.name].purpose
        cls.columns = (show.PATIENT, *cls.shows)

    def queryset(self) -> QuerySet[Screening]:
        return worklist(self.name, *self.clinics)


class Urgent(Worklist):
    name = "urgent"
    shows = (show.ALARM, show.PHONE_AND_CALLS, show.STATUS, show.UNIT, show.DAYS_WAITING)
    row_actions = (BOOK, LOG_CALL)


class Answers(Worklist):
    name, stage, task = "answers", Stage.SCREEN, _("Ask for missing answers")
    shows = (show.PHONE_AND_CALLS, show.SCREENED, show.DAYS_WAITING)
    row_actions = (RowAction(_("Enter answers"), "correct", Can.REGISTER), LOG_CALL)


class Blood(Worklist):
    name, stage, task = "blood", Stage.SCREEN, _("Enter blood results")
    shows = (show.SPECIMEN, show.SCREENED, show.RECOMMENDATION, show.BLOOD_DUE, show.DAYS_FOR_BLOOD)
    row_actions = (DRAW_BLOOD, RowAction(_("Enter results"), "blood", Can.ENTER_RESULTS))


class RepeatBlood(Worklist):
    name, stage, task = "repeat_blood", Stage.SCREEN, _("Take blood again")
    shows = (show.PHONE_AND_CALLS, show.SPECIMEN, show.WHY_REPEAT, show.DUE, show.DAYS_WAITING)
    row_actions = (
        DRAW_BLOOD,
        RowAction(_("Enter results"), "repeat_blood", Can.ENTER_RESULTS),
        LOG_CALL,
    )


class Changed(Worklist):
    name, stage, task = "changed", Stage.DECIDE, _("Look again: the result has changed")
    is_pressing = True
    shows = (show.SCREENED, show.RECOMMENDATION, show.STATUS, show.UNIT, show.FINDING)


class Plan(Worklist):
    name, stage, task = "plan", Stage.DECIDE, _("Set the next step")
    shows = (show.REASON, show.FINDING, show.RECOMMENDATION, show.DAYS_WAITING)


class Closing(Worklist):
    name, stage, task = "closing", Stage.DECIDE, _("Confirm that follow-up ends")
    shows = (show.REASON, show.FINDING, show.RECOMMENDATION, show.DAYS_WAITING)


class ToBook(Worklist):
    name, stage, task = "to_book", Stage.BOOK, _("Book a gastroscopy")
    shows = (show.PHONE_AND_CALLS, show.RECOMMENDATION, show.UNIT, show.DAYS_WAITING)
    row_actions = (BOOK, LOG_CALL)
    bulk_actions = (BOOK_TOGETHER, PRINT_LETTERS)


class Missed(Worklist):
    name, stage, task = "missed", Stage.BOOK, _("Follow up a missed appointment")
    shows = (show.PHONE_AND_CALLS, show.RECOMMENDATION, show.MISSED, show.UNIT)
    row_actions = (ATTENDANCE, BOOK, LOG_CALL)
    bulk_actions = (BOOK_TOGETHER, PRINT_LETTERS)


class Booked(Worklist):
    name, stage, task = "booked", Stage.SCOPE, _("See who is booked")
    shows = (show.APPOINTMENT, show.UNIT, show.PHONE_AND_CALLS, show.RECOMMENDATION)
    order = ("due", "appointment_time", "priority")
    dates = ("due", _("Appointment from"), _("Appointment until"))
    row_actions = (ATTENDANCE, LOG_CALL)
    bulk_actions = (PRINT_LETTERS,)


class Pathology(Worklist):
    name, stage, task = "pathology", Stage.SCOPE, _("Enter a report or pathology")
    shows = (show.STATUS, show.FINDING, show.UNIT, show.RECOMMENDATION, show.DAYS_WAITING)
    row_actions = (
        RowAction(_("Record a gastroscopy"), "gastroscopy", Can.ENTER_FINDINGS, _at("report")),
        RowAction(_("Enter pathology"), "pathology", Can.ENTER_FINDINGS, _at("pathology")),
    )


class Treatment(Worklist):
    name, stage, task = "treatment", Stage.SCOPE, _("Arrange treatment")
    is_pressing = True
    shows = (show.FINDING, show.PHONE_AND_CALLS, show.UNIT, show.DAYS_WAITING)
    row_actions = (RowAction(_("Record treatment"), "treatment", Can.ENTER_FINDINGS), LOG_CALL)


class Calls(Worklist):
    name, stage, task = "calls", Stage.RECALL, _("Call back, as promised")
    shows = (show.PHONE_AND_CALLS, show.RECOMMENDATION, show.STATUS)
    dates = ("next_call", _("Due from"), _("Due until"))
    row_actions = (LOG_CALL,)


class Recall(Worklist):
    name, stage, task = "recall", Stage.RECALL, _("Recall those who are due")
    shows = (show.PHONE_AND_CALLS, show.RECALL, show.FINDING, show.DUE)
    dates = ("due", _("Due from"), _("Due until"))
    row_actions = (BOOK, LOG_CALL)
    bulk_actions = (PRINT_LETTERS,)


_ON_HOME = (
    Answers, Blood, RepeatBlood, Changed, Plan, Closing, ToBook, Missed, Booked, Pathology,
    Treatment, Calls, Recall,
)  # fmt: skip
_VIEWS = {page.name: page.as_view() for page in (Urgent, *_ON_HOME)}
_VIEWS["decision"] = decisions.Decisions.as_view()


@requires(Can.VIEW)
def show_worklist(request: Request, name: str) -> HttpResponseBase:
    if name not in _VIEWS:
        raise Http404
    return _VIEWS[name](request)


def works_on(name: str, actor: Actor, clinics: list[Clinic]) -> bool:
    """Whether the list is this person's work at any of these clinics."""
    places = {None, *(clinic.pk for clinic in clinics)}
    wanted = {*WORKLISTS[name].roles, Role.MANAGER, Role.ADMINISTRATOR}
    return any(place in places and role in wanted for place, role in actor.roles)


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    if works_on("decision", actor, clinics):
        yield from decisions.tasks(actor, clinics)
    lists = Worklists(clinics)
    for page in _ON_HOME:
        if works_on(page.name, actor, clinics):
            size, url = lists[page.name].count(), reverse("worklist", args=[page.name])
            yield Task(page.stage, page.task, size, url, page.is_pressing)
