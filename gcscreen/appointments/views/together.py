"""Booking a list, closing days and rebooking. Each shows who would go where before it saves."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.appointments.forms import ClosureForm, FirstDayForm
from gcscreen.appointments.offers import first_places, new_places
from gcscreen.appointments.queries import Diary
from gcscreen.appointments.services import together
from gcscreen.appointments.views.units import report, shown
from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import ClinicPage, GuardedForm
from gcscreen.followup.together import open_each
from gcscreen.lists.actions import chosen, list_url, shown_at


class BookTogether(GuardedForm):
    needs = Can.CONTACT
    template_name = "appointments/book_together.html"
    form_class = FirstDayForm
    title = _("Book together")
    intro = _("The most pressing get the earliest free places, from tomorrow on.")

    @property
    def back_url(self) -> str:
        return list_url(self.request, reverse("worklist", args=["to_book"]))

    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(self.back_url)

    def form_valid(self, form: Any) -> HttpResponse:
        if not chosen(self.request):
            messages.warning(self.request, _("Nobody was ticked."))
            return redirect(self.back_url)
        return super().form_valid(form) if "book" in self.request.POST else self.form_invalid(form)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        request, first_day = self.request, kwargs["form"].cleaned_data.get("first_day")
        since = shown_at(request)
        followups = open_each(request.actor, chosen(request), Can.CONTACT)
        offers = shown(request, list(first_places(followups, first_day, since)))
        placed = sum(1 for each in offers if each.slot)
        return super().get_context_data(
            offers=offers, placed=placed, ids=chosen(request), since=since, **kwargs
        )

    def save(self, form: Any) -> str:
        request, ids = self.request, chosen(self.request)
        first_day = form.cleaned_data["first_day"]
        offers = together.book_list(request.actor, ids, first_day, shown_at(request))
        if gone := len(ids) - len(offers):
            message = _("Not booked, because the record has been merged or moved: %(count)d.")
            messages.warning(request, message % {"count": gone})
        return report(request, offers, self.back_url)


class Moving(ClinicPage):
    template_name = "appointments/moving.html"
    needs = Can.CONTACT

    @property
    def back_url(self) -> str:
        return reverse("unit_diary", args=[self.clinic.pk])

    @cached_property
    def diary(self) -> Diary:
        return Diary.of(self.clinic)

    def preview(self, ids: list[int], diary: Diary) -> dict[str, Any]:
        followups = open_each(self.request.actor, ids, Can.CONTACT)
        return {"ids": ids, "offers": shown(self.request, list(new_places(followups, diary)))}


class Rebook(Moving):
    form_class = forms.Form
    title = _("Appointments to move")
    intro = _("The diary no longer has their place. They stay booked until you move them.")
    submit = _("Rebook them")

    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if self.diary.displaced():
            return super().get(request, *args, **kwargs)
        messages.success(request, _("Nobody has to be moved."))
        return redirect(self.back_url)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        preview = self.preview(self.diary.displaced(), self.diary)
        return super().get_context_data(**preview, **kwargs)

    def save(self, form: Any) -> str:
        offers = together.rebook(self.request.actor, self.clinic, chosen(self.request))
        return report(self.request, offers, self.back_url)


class Close(Moving):
    form_class = ClosureForm
    title = _("Close days or cancel a session")
    intro = _("If anyone is booked then, you see their new places before anything changes.")
    submit: Any = _("Close these days")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"unit": self.clinic}

    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        """A day's page links here with the times of one session."""
        if not self.diary.is_kept:
            return redirect(self.back_url)
        if "first" not in request.GET:
            return super().get(request, *args, **kwargs)
        form = ClosureForm(request.GET, unit=self.clinic)
        return self._with_preview(form) if form.is_valid() else self.form_invalid(form)

    def form_valid(self, form: Any) -> HttpResponse:
        seen = self.request.POST.get("everyone", "").split()
        if set(map(str, self.diary.displaced_by(form.closure))) <= set(seen):
            return super().form_valid(form)
        return self._with_preview(form)

    def _with_preview(self, form: ClosureForm) -> HttpResponse:
        if booked := self.diary.displaced_by(form.closure):
            self.submit = _("Close, and rebook them")
        preview = self.preview(booked, self.diary.with_closure(form.closure))
        return self.render_to_response(self.get_context_data(form=form, **preview))

    def save(self, form: Any) -> str:
        offers = together.close(self.request.actor, form.closure)
        messages.success(self.request, _("The diary is closed at that time."))
        return report(self.request, offers, self.back_url)
