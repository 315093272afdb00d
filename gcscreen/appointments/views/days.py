"""The diary by week, and one day's list."""

from datetime import date, timedelta

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from more_itertools import chunked

from gcscreen.appointments.models import Closure
from gcscreen.appointments.presenters import day_list
from gcscreen.appointments.queries import Diary
from gcscreen.appointments.services.booking import ATTENDANCE, note_attendance
from gcscreen.appointments.views.units import day_in
from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, own_clinic, requires
from gcscreen.lists.actions import list_url
from gcscreen.screening.domain.codes import ReferralStatus
from scoring.problems import Problem

SHOWN = timedelta(weeks=4)


@requires(Can.CONTACT)
def weeks(request: Request, pk: int | None = None) -> HttpResponse:
    units = [each for each in request.actor.clinics(Can.CONTACT) if each.keeps_diary]
    if pk is None:
        unit = min(units or request.actor.clinics(Can.CONTACT), key=request.clinic.__ne__)
    else:
        unit = own_clinic(request, pk, Can.CONTACT)
    diary = Diary.of(unit)
    start = day_in(request.GET.get("from", "")) or diary.today
    start -= timedelta(start.weekday())
    dates = (start + timedelta(number) for number in range(SHOWN.days))
    days = [(diary.day(each), len(diary.free_on(each, is_urgent=True))) for each in dates]
    context = {
        "unit": unit,
        "units": units,
        "diary": diary,
        "weeks": list(chunked(days, 7)),
        "earlier": start - SHOWN,
        "later": start + SHOWN,
        "next_free": diary.first_free(diary.today, is_urgent=False),
        "displaced": len(diary.displaced()),
        "may_set_up": request.actor.can(Can.MANAGE, unit.pk),
    }
    return render(request, "appointments/weeks.html", context)


@requires(Can.CONTACT)
def one_day(request: Request, pk: int, day: str) -> HttpResponse:
    diary, shown = Diary.of(own_clinic(request, pk, Can.CONTACT)), _day(day)
    context = {
        "unit": diary.unit,
        "diary": diary,
        "day": diary.day(shown),
        "lines": day_list(request.actor, diary, shown),
        "may_report": request.actor.can(Can.ENTER_FINDINGS, pk),
        "before": shown - timedelta(1),
        "after": shown + timedelta(1),
        "displaced": len(diary.day(shown).displaced) if shown >= diary.today else 0,
    }
    return render(request, "appointments/day.html", context)


@require_POST
@requires(Can.CONTACT)
def attendance(request: Request, pk: int, day: str, screening: int) -> HttpResponse:
    unit, status = own_clinic(request, pk, Can.CONTACT), request.POST.get("status", "")
    if status not in (*ATTENDANCE, ReferralStatus.BOOKED):
        raise Http404
    url = reverse("day_list", args=[pk, _day(day)])
    try:
        note_attendance(request.actor, unit, _day(day), screening, status)
    except Problem as problem:
        messages.warning(request, str(problem))
        return redirect(url)
    return redirect(f"{url}#row-{screening}")


@require_POST
@requires(Can.CONTACT)
def open_again(request: Request, pk: int, closure: int) -> HttpResponse:
    Closure.objects.filter(unit=own_clinic(request, pk, Can.CONTACT), pk=closure).delete()
    messages.success(
        request,
        _(
            "The diary is open again at that time. Patients who were moved "
            "keep their new appointments."
        ),
    )
    return redirect(list_url(request, reverse("unit_diary", args=[pk])))


def _day(text: str) -> date:
    if day := day_in(text):
        return day
    raise Http404
