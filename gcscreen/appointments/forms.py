from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.forms.models import model_to_dict
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from gcscreen.appointments.models import Closure, Policy, Session
from gcscreen.clinics.models import Clinic
from gcscreen.followup.forms import EntryForm, time_field
from gcscreen.screening.domain.entries.decisions import MOST_ROOMS
from scoring.forms import Section, date_field, helper_for
from scoring.rules.findings import LEAST_SLOT_MINUTES

LONGEST_CLOSURE = timedelta(366)


class PlaceForm(EntryForm):
    # Its answers are drawn by the page, and checked against the diary when it is saved.
    place = forms.CharField(
        label=_("Free places"), error_messages={"required": _("Choose a time.")}
    )
    must_be_told = forms.BooleanField(
        label=_("The patient does not know this time yet"),
        required=False,
        help_text=_("They then wait under Results to give."),
    )
    sections = (Section(_("Note"), "must_be_told", "reason"),)

    def clean_place(self) -> tuple[date, time]:
        try:
            chosen = datetime.strptime(self.cleaned_data["place"], "%Y-%m-%dT%H:%M")
        except ValueError:
            raise forms.ValidationError(_("Choose a time.")) from None
        return chosen.date(), chosen.time()


class FirstDayForm(forms.Form):
    first_day = date_field(_("Not before"), help_text=_("Urgent patients still get the earliest."))

    def clean_first_day(self) -> date | None:
        typed = self.cleaned_data["first_day"]
        return date.fromisoformat(typed) if typed else None


class SessionForm(forms.Form):
    """It adds the same session on several weekdays, or changes one."""

    weekdays = forms.TypedMultipleChoiceField(
        label=_("Every week on"),
        choices=list(WEEKDAYS.items()),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
    )
    start = time_field(_("Starts at"), required=True)
    end = time_field(_("Ends at"), required=True)
    minutes = forms.IntegerField(label=_("Minutes for each patient"), min_value=5, max_value=240)
    rooms = forms.IntegerField(
        label=_("Rooms"),
        min_value=1,
        max_value=MOST_ROOMS,
        help_text=_("How many patients can be scoped at the same time."),
    )
    urgent_places = forms.IntegerField(
        label=_("Kept for urgent patients"),
        min_value=0,
        help_text=_("They are the last places of the session."),
    )

    def __init__(self, *args: Any, session: Session, **kwargs: Any) -> None:
        kwargs["initial"] = model_to_dict(session)
        super().__init__(*args, **kwargs)
        self.session = session
        guideline = _("ESGE 2025 advises a slot of at least %(minutes)d minutes.")
        self.fields["minutes"].help_text = guideline % {"minutes": LEAST_SLOT_MINUTES}
        if session.pk:
            del self.fields["weekdays"]
        self.helper = helper_for(Section(_("Session"), *self.fields))

    @property
    def sessions(self) -> list[Session]:
        typed: dict[str, Any] = dict(self.cleaned_data, unit=self.session.unit, pk=self.session.pk)
        weekdays = typed.pop("weekdays", None) or [self.session.weekday]
        return [Session(weekday=weekday, **typed) for weekday in sorted(set(weekdays))]

    def clean(self) -> None:
        if self.errors:
            return
        session = self.sessions[0]
        if session.end <= session.start:
            self.add_error("end", _("The end must be after the start."))
        elif not session.slots:
            self.add_error("minutes", _("This is longer than the session."))
        elif session.urgent_places > session.size:
            message = _("The session has only %(count)d places.")
            self.add_error("urgent_places", message % {"count": session.size})


class ClosureForm(forms.Form):
    first = date_field(_("First day"), required=True)
    last = date_field(_("Last day"), help_text=_("Leave blank for one day."))
    start = time_field(_("Closed from"), help_text=_("Leave both times blank for whole days."))
    end = time_field(_("Closed until"))

    helper = helper_for(Section(_("When"), "first", "last", "start", "end"))

    def __init__(self, *args: Any, unit: Clinic, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.unit = unit

    @property
    def closure(self) -> Closure:
        typed = self.cleaned_data
        return Closure(
            unit=self.unit,
            first=date.fromisoformat(typed["first"]),
            last=date.fromisoformat(typed["last"] or typed["first"]),
            start=typed["start"] or time.min,
            end=typed["end"] or time.max,
        )

    def clean(self) -> None:
        if self.errors:
            return
        closure, today = self.closure, self.unit.today()
        if closure.first < today:
            self.add_error("first", _("This date is in the past."))
        elif closure.last < closure.first:
            self.add_error("last", _("The end must be after the start."))
        elif closure.last - closure.first > LONGEST_CLOSURE:
            self.add_error("last", _("Close at most a year at a time. Check the year."))
        elif closure.end <= closure.start:
            self.add_error("end", _("The end must be after the start."))


class PolicyForm(forms.ModelForm):
    class Meta:
        model = Policy
        fields = ("release_days",)
