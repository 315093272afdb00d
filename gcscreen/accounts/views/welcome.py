"""The pages that a one-time link opens."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView

from gcscreen.accounts.forms.passwords import NewPasswordForm
from gcscreen.accounts.forms.staff import FirstAdministratorForm
from gcscreen.accounts.services import first_run, links, sign_in, staff_access
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Role, people
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.locks import exclusively


def dead_link(request: HttpRequest) -> HttpResponse:
    context = {"is_new_site": first_run.is_needed()}
    return render(request, "accounts/dead_link.html", context, status=404)


@method_decorator(login_not_required, name="dispatch")
class FirstRun(FormView):
    title = _("Set up gcscreen")
    intro = _("Make the first account. It will be the programme administrator.")
    submit = _("Make my account")
    template_name = "accounts/door.html"
    form_class = FirstAdministratorForm

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        if not first_run.accepts(kwargs["token"]):
            return dead_link(request)
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        staff = form.staff
        staff.set_password(form.cleaned_data["new"])
        with exclusively("first_run"), transaction.atomic():
            if not first_run.is_needed():
                return dead_link(self.request)
            staff.save()
            staff_access.grant(Actor.of(None), staff, [(Role.ADMINISTRATOR, None)])
        return sign_in.admit(self.request, staff)


@method_decorator(login_not_required, name="dispatch")
class Welcome(FormView):
    title = _("Choose your password")
    submit = _("Save and sign in")
    template_name = "accounts/welcome.html"
    form_class = NewPasswordForm

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        staff = people().filter(pk=kwargs["pk"]).first()
        giver = links.giver_of(staff, kwargs["token"]) if staff else None
        if not staff or not giver:
            return dead_link(request)
        self.staff, self.giver = staff, giver
        return super().dispatch(request, *args, **kwargs)

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.staff = self.staff
        return form

    def form_valid(self, form: Any) -> HttpResponse:
        if not links.use(self.giver, self.staff, form.cleaned_data["new"]):
            return dead_link(self.request)
        return sign_in.admit(self.request, self.staff)


@requires(Can.ADMINISTER)
def getting_started(request: Request) -> HttpResponse:
    if not request.clinic:
        return redirect("new_clinic")
    if request.method == "POST":
        roles = [(Role.CLINICIAN, request.clinic.pk)]
        staff_access.grant(request.actor, request.user, roles)
        return redirect("intake")
    return render(request, "accounts/getting_started.html")
