"""Bases for views that are classes. A function has `@requires` instead."""

from functools import cached_property
from typing import Any

from django.views import View

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, own_clinic, requires
from gcscreen.core.pages import FormPage


class Guarded(View):
    """It opens only for a user who may do what it `needs` at some clinic."""

    request: Request
    needs: Can

    @classmethod
    def as_view(cls, **kwargs: Any) -> Any:
        return requires(cls.needs)(super().as_view(**kwargs))


class GuardedForm(Guarded, FormPage):
    request: Request


class ClinicPage(GuardedForm):
    """A manager's form about the clinic that the address names."""

    needs = Can.MANAGE

    @cached_property
    def clinic(self) -> Clinic:
        return own_clinic(self.request, self.kwargs["pk"], self.needs)
