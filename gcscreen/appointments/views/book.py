"""Booking one patient: a free place where the unit keeps a diary, and otherwise a typed date."""

from datetime import date, timedelta
from functools import cached_property
from itertools import islice
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from more_itertools import unique_justseen

from gcscreen.appointments.domain import Slot
from gcscreen.appointments.forms import PlaceForm
from gcscreen.appointments.queries import Diary
from gcscreen.appointments.services import booking
from gcscreen.appointments.views.units import day_in
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.forms import BookingForm, NoteForm
from gcscreen.followup.models import Stationery
from gcscreen.followup.views import entries
from gcscreen.lists.actions import FromList

DAYS_OFFERED = 3


def _record(followup: FollowUp, note: str, *, actor: Any, chosen: Clinic, **data: Any) -> None:
    if "place" in data:
        booking.book_place(followup, note, unit=chosen, **data)
    else:
        booking.book_typed(followup, note, actor=actor, **data)


class Book(FromList, entries.Book):
    template_name = "appointments/book.html"
    record: Any = _record
    submit = _("Book")

    @cached_property
    def units(self) -> dict[int, Clinic]:
        """None, unless some unit keeps a diary. The unit is then chosen before the time."""
        units = Clinic.objects.filter(has_endoscopy=True).in_bulk()
        if not any(unit.keeps_diary for unit in units.values()):
            return {}
        own = self.patient.clinic
        return units | {own.pk: own}

    @cached_property
    def unit(self) -> Clinic | None:
        """The patient's own clinic, if it has no unit, stands for a hospital outside."""
        by_text = {str(id): unit for id, unit in self.units.items()}
        asked = by_text.get(self.request.GET.get("unit", ""))
        state, own = self.followup.state, self.patient.clinic
        if asked or state.unit_id or state.has_open_referral:
            return asked or self.units.get(self.followup.unit_id)
        return self.units.get(own.usual_unit_id or (own.pk if own.has_endoscopy else 0))

    @cached_property
    def diary(self) -> Diary | None:
        diary = Diary.of(self.unit) if self.unit else None
        return diary if diary and diary.is_kept else None

    @property
    def may_add_extra(self) -> bool:
        return self.diary is not None and self.request.actor.can(Can.CONTACT, self.diary.unit.pk)

    @property
    def offers_places(self) -> bool:
        return self.diary is not None and not (self.may_add_extra and "extra" in self.request.GET)

    def get_form_class(self) -> type[forms.Form]:
        return PlaceForm if self.offers_places else BookingForm

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | ({"unit": self.unit.pk} if self.unit else {})

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        if self.unit and "unit" in form.fields:
            form.fields["unit"].widget = forms.HiddenInput()
        return form

    def about_actor(self) -> dict[str, Any]:
        return {"actor": self.request.actor, "chosen": self.unit}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, **self._places() if self.offers_places else {})

    def _places(self) -> dict[str, Any]:
        diary = self.diary
        assert diary is not None
        since: date = day_in(self.request.GET.get("from", "")) or diary.today
        found = list(islice(diary.free_from(since, self.followup.step.is_urgent), DAYS_OFFERED + 1))
        days = [list(unique_justseen(free, lambda slot: slot.time)) for free in found]
        return {
            "days": days[:DAYS_OFFERED],
            "later": days[-2][0].day + timedelta(1) if days[DAYS_OFFERED:] else None,
            "offered": self.request.POST.get("place") or self._suggested(days, diary),
            "is_later": since > diary.today,
            "stationery": Stationery.of(diary.unit),
        }

    def _suggested(self, days: list[list[Slot]], diary: Diary) -> str:
        """Only an urgent patient is likely to be scoped today. Nobody is moved by a slip."""
        likely = (
            free[0] for free in days if free[0].day > diary.today or self.followup.step.is_urgent
        )
        return "" if self.followup.coming_booking else next((slot.key for slot in likely), "")


class Unbook(entries.EntryPage):
    form_class, record, needs = NoteForm, booking.unbook, Can.CONTACT
    title = _("Cancel the appointment")
    intro = _("The referral stays, and the patient goes back to the To book list.")
    submit = title
