"""For the views that a list's buttons lead to."""

from datetime import UTC, datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from gcscreen.core.ids import as_ids
from gcscreen.core.pages import FormPage

MOST_CHOSEN = 1000
_LONG_AGO = datetime.fromtimestamp(0, UTC)


def ticked(request: HttpRequest) -> list[str]:
    """What `ListPage.tick` gave for each ticked row, or for every row of the list."""
    sent = request.POST.get("everyone", "").split() or request.POST.getlist("chosen")
    return list(dict.fromkeys(sent))[:MOST_CHOSEN]


def chosen(request: HttpRequest) -> list[int]:
    """The IDs of the ticked rows, in the list's order. Check that the user may act on each."""
    return as_ids(ticked(request))


def shown_at(request: HttpRequest) -> datetime:
    """When the list was drawn. If that is not known, anyone on it may have changed since."""
    try:
        moment = datetime.fromisoformat(request.POST.get("shown_at", ""))
    except ValueError:
        return _LONG_AGO
    return moment if moment.tzinfo else _LONG_AGO


def list_url(request: HttpRequest, default: str = "") -> str:
    """The place in a list that the user came from."""
    url = request.GET.get("next") or request.POST.get("next", "")
    is_ours = (
        url.startswith("/") and url.isprintable() and url_has_allowed_host_and_scheme(url, None)
    )
    return url if is_ours else default or reverse("home")


class FromList(FormPage):
    """A form that leads back to the row it was opened from. With JavaScript it opens in the row."""

    @property
    def is_in_row(self) -> bool:
        return "HX-Request" in self.request.headers

    def get_template_names(self) -> list[str]:
        return ["lists/row_form.html"] if self.is_in_row else super().get_template_names()

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.back_url = list_url(self.request, getattr(self, "back_url", ""))
        return super().get_context_data(**kwargs)

    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().post(request, *args, **kwargs)
        if "Location" in response:
            response["Location"] = list_url(request, response["Location"])
        elif self.is_in_row:
            response["HX-Retarget"], response["HX-Reselect"] = "closest .row-form", ".row-form"
        return response
