"""One person on the register, and what staff can do for them."""

from functools import cached_property
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.lists.actions import FromList
from gcscreen.lists.columns import Cell
from gcscreen.patients.models import RegisterPerson
from gcscreen.register import queries
from gcscreen.register.forms import NO_MARK, DetailsForm, MarkForm
from gcscreen.register.models import Invitation, Match, RegisterList
from gcscreen.register.services import people, standings
from gcscreen.register.views.finding import values_at
from gcscreen.register.views.people import age_of, is_awaited, standing_of
from gcscreen.screening.models import Screening
from gcscreen.screening.views.intake import Intake
from scoring.fields import FIELDS
from scoring.problems import Problem


def _open(request: Request, pk: int, action: Can) -> RegisterPerson:
    """Another clinic's person is a 404; the actor's own, without the right role, is a 403."""
    own = queries.people_at(request.actor.clinics(Can.VIEW)).select_related("clinic")
    person = get_object_or_404(own, pk=pk)
    if not request.actor.can(action, person.clinic_id):
        raise PermissionDenied
    return person


def _cell(name: str, value: str) -> Cell:
    return Cell.phone(value) if name == "phone" else Cell(FIELDS[name].kind.show(value))


@requires(Can.VIEW)
def show(request: Request, pk: int) -> HttpResponse:
    actor = request.actor
    (person,) = queries.seen(actor, [_open(request, pk, Can.VIEW)], Action.VIEW)
    patient_ids = Match.objects.filter(person=person).values("patient_id")
    screenings = Screening.objects.filter(patient__in=patient_ids).exclude(profile="")
    visible = actor.clinic_ids(Can.VIEW)
    details = queries.details_of(person)
    context = {
        "person": person,
        "facts": [
            (FIELDS[name].label, _cell(name, value).html)
            for name, value in (details | {"age": str(age_of(person) or "")}).items()
            if value and name != "name"
        ],
        "standing": standing_of(person),
        "is_awaited": is_awaited(person),
        "screenings": [each for each in screenings.order_by("date") if each.clinic_id in visible],
        "invitations": Invitation.objects.filter(person=person)
        .select_related("user")
        .order_by("on"),
        "lists": RegisterList.objects.filter(mention__person=person).distinct(),
        "may": {action.name: actor.can(action, person.clinic_id) for action in Can},
    }
    return render(request, "register/person.html", context)


@require_POST
@requires(Can.CONTACT)
def take_back_invitation(request: Request, pk: int, invitation_id: int) -> HttpResponse:
    standings.take_back_invitation(request.actor, _open(request, pk, Can.CONTACT), invitation_id)
    return redirect("register_person", pk)


class AboutPerson(GuardedForm):
    @cached_property
    def person(self) -> RegisterPerson:
        return _open(self.request, self.kwargs["pk"], self.needs)

    def setup(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.back_url = reverse("register_person", args=[kwargs["pk"]])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        queries.seen(self.request.actor, [self.person], Action.VIEW)
        return super().get_context_data(**kwargs)


class Mark(AboutPerson, FromList):
    template_name = "register/form.html"
    needs = Can.CONTACT
    form_class = MarkForm
    title = _("Declined, moved or died")
    intro = _("People who have declined, moved or died are not invited.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"person": self.person}

    def save(self, form: MarkForm) -> str:
        mark = form.cleaned_data["mark"]
        standings.mark(self.request.actor, self.person, "" if mark == NO_MARK else mark)
        return self.back_url


class Correct(AboutPerson):
    template_name = "register/form.html"
    needs = Can.REGISTER
    form_class = DetailsForm
    title = _("Correct the details")

    def get_initial(self) -> dict[str, Any]:
        return queries.details_of(self.person)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"person": self.person}

    def save(self, form: DetailsForm) -> str:
        if form.edits:
            people.correct(self.request.actor, self.person, form.edits)
        return self.back_url


class Remove(AboutPerson):
    template_name = "register/form.html"
    needs = Can.MANAGE
    form_class = forms.Form
    title = submit = _("Remove from the register")
    intro = _("For someone who is listed twice, or by mistake. Another list can add them again.")
    done = _("This person is no longer on the register.")
    is_destructive = True

    def save(self, form: forms.Form) -> str:
        people.remove(self.request.actor, self.person)
        return reverse("register")


class Erase(Remove):
    needs = Can.ADMINISTER
    title = submit = _("Erase identifying details")
    intro = _(
        "This person leaves every register, and no list adds them again. It cannot be undone."
    )

    def save(self, form: forms.Form) -> str:
        if Match.objects.filter(person=self.person).exists():
            raise Problem(
                gettext(
                    "This person is a patient. Erase the patient, and they leave the register too."
                )
            )
        people.erase(self.request.actor, self.person)
        return reverse("register")


class Screen(AboutPerson, Intake):
    needs = Can.REGISTER

    @property
    def clinic(self) -> Clinic:
        return self.person.clinic

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | values_at(self.clinic, self.person)
