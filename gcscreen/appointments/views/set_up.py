"""A unit's weekly sessions."""

from typing import Any

from django.contrib import messages
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.appointments.forms import PolicyForm, SessionForm
from gcscreen.appointments.models import Closure, Policy, Session
from gcscreen.appointments.queries import Diary
from gcscreen.appointments.services.sessions import save_sessions
from gcscreen.clinics.pages import ClinicPage


class SetUp(ClinicPage):
    template_name = "appointments/set_up.html"
    form_class = PolicyForm
    title = _("Set up the diary")
    done = _("Saved.")

    def get_form_kwargs(self) -> dict[str, Any]:
        policy = Policy.objects.filter(unit=self.clinic).first() or Policy(unit=self.clinic)
        return super().get_form_kwargs() | {"instance": policy}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        sessions = Session.objects.filter(unit=self.clinic)
        return super().get_context_data(
            unit=self.clinic,
            sessions=sessions,
            places=sum(session.size for session in sessions),
            keeps_places=any(session.urgent_places for session in sessions),
            closures=Closure.objects.filter(unit=self.clinic, last__gte=self.clinic.today()),
            displaced=len(Diary.of(self.clinic).displaced()),
            **kwargs,
        )

    def save(self, form: Any) -> str:
        form.save()
        return self.request.path


class NewSession(ClinicPage):
    template_name = "appointments/session.html"
    form_class = SessionForm
    title: Any = _("Add a session")
    done = _("Saved.")

    @property
    def back_url(self) -> str:
        return reverse("set_up_diary", args=[self.clinic.pk])

    def session(self) -> Session:
        return Session(unit=self.clinic)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"session": self.session()}

    def save(self, form: Any) -> str:
        save_sessions(self.clinic, form.sessions)
        return self._onward()

    def _onward(self) -> str:
        if not Diary.of(self.clinic).displaced():
            return self.back_url
        messages.warning(self.request, _("Some patients are booked at times that have now gone."))
        return reverse("rebook", args=[self.clinic.pk])


class EditSession(NewSession):
    intro = _("Whoever is booked stays booked. You will see anyone who has to be moved.")

    def session(self) -> Session:
        session = get_object_or_404(Session, unit=self.clinic, pk=self.kwargs["session"])
        self.title = str(session)
        return session

    def form_invalid(self, form: Any) -> Any:
        is_removed = "remove" in self.request.POST
        return self.form_valid(form) if is_removed else super().form_invalid(form)

    def save(self, form: Any) -> str:
        if "remove" not in self.request.POST:
            return super().save(form)
        form.session.delete()
        return self._onward()
