from functools import cached_property
from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse, reverse_lazy
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from gcscreen.api import keys
from gcscreen.api.forms import KeyForm
from gcscreen.api.models import ApiKey
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Role
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires


def _managed(actor: Actor) -> QuerySet[ApiKey]:
    own = ApiKey.objects.filter(clinic__in=actor.clinic_ids(Can.MANAGE))
    return own.select_related("staff", "clinic", "made_by")


@requires(Can.MANAGE)
def key_list(request: Request) -> HttpResponse:
    found = _managed(request.actor).annotate(role=F("staff__memberships__role"))
    rows = found.order_by(F("revoked_at").desc(nulls_first=True), "clinic__name", "id")
    context = {"keys": [(key, keys.USES.get(Role(key.role), "")) for key in rows]}
    return render(request, "api/keys.html", context)


@requires(Can.MANAGE)
def new_key(request: Request) -> HttpResponse:
    """The key is shown in the answer to the form, so that it is never stored, even in a session."""
    form = KeyForm(request.POST or None, request=request)
    if form.is_valid():
        chosen = form.cleaned_data
        seed = repr((request.session.session_key, sorted(request.POST.lists())))
        secret = "gcs_" + salted_hmac("api key", seed, algorithm="sha256").hexdigest()
        key = ApiKey.objects.filter(digest=keys.digest(secret)).first() or keys.issue(
            chosen["clinic"], chosen["name"], chosen["role"], request.actor.user_id, secret
        )
        context = {"key": key, "secret": secret, "address": request.build_absolute_uri("/api/v1/")}
        return render(request, "api/new_key.html", context)
    view = {"title": _("Make a key"), "submit": _("Make the key"), "back_url": reverse("api_keys")}
    return render(request, "api/key_form.html", {"form": form, "view": view})


class RevokeKey(GuardedForm):
    needs = Can.MANAGE
    form_class = forms.Form
    is_destructive = True
    intro = _("The system will be refused from its next call. What it has sent is kept.")
    submit = _("Revoke the key")
    done = _("The key is revoked.")
    back_url = reverse_lazy("api_keys")

    @cached_property
    def key(self) -> ApiKey:
        return get_object_or_404(_managed(self.request.actor), pk=self.kwargs["pk"])

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        self.title = _("Revoke the key of %(name)s?") % {"name": self.key.staff.name}
        return super().get_context_data(**context)

    def save(self, form: forms.Form) -> str:
        keys.revoke(self.key, self.request.actor.user_id)
        return str(self.back_url)
