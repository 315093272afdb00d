"""The register in figures: by locality or, for several clinics, by clinic."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from more_itertools import map_reduce

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.lists.filters import clinics_in_view
from gcscreen.lists.tasks import Stage, Task
from gcscreen.register import queries
from gcscreen.register.domain.ages import ages_of
from gcscreen.register.labels import GROUPS
from gcscreen.register.queries import Coverage

# On Home. A whole programme's register would take longer to count than the rest of the page.
MOST_COUNTED = 50_000
_COLUMNS = ("eligible", "invited", "screened", "awaited", "declined", "moved", "died", "other_age")


class Line(NamedTuple):
    name: str
    counts: Coverage
    query: dict[str, Any]
    own_url: str = ""

    @property
    def people_url(self) -> str:
        return f"{reverse('register_people')}?{urlencode(self.query, doseq=True)}"

    @property
    def cells(self) -> Iterator[tuple[Any, int, str]]:
        """Each figure with its label, and the address of those people."""
        for name in _COLUMNS:
            yield GROUPS[name], getattr(self.counts, name), f"{self.people_url}&standing={name}"


@requires(Can.VIEW)
def overview(request: Request) -> HttpResponse:
    clinics = clinics_in_view(request)
    counted = queries.coverage(clinics)
    by_clinic = map_reduce(counted, lambda place: place[0], counted.__getitem__)
    listed = [clinic for clinic in clinics if clinic.pk in by_clinic]
    if len(listed) == 1:
        code = listed[0].code
        lines = [
            Line(locality or _("No locality"), counts, {"clinic": code} | _within(locality))
            for (_clinic_id, locality), counts in sorted(counted.items(), key=_blank_last)
        ]
    else:
        lines = [_line_of(clinic, Coverage.total(by_clinic[clinic.pk])) for clinic in listed]
    chosen = {"clinic": request.GET.getlist("clinic")}
    context = {
        "clinic": listed[0] if len(listed) == 1 else None,
        "lines": lines,
        "total": Line(_("Total"), Coverage.total(counted.values()), chosen),
        "ages": sorted({ages_of(clinic.scoring_rule) for clinic in listed}),
        "may_import": request.actor.can_anywhere(Can.IMPORT),
        "may_register": request.actor.can(Can.REGISTER, request.clinic.pk),
    }
    return render(request, "register/overview.html", context)


def _line_of(clinic: Clinic, counts: Coverage) -> Line:
    query = {"clinic": clinic.code}
    return Line(clinic.name, counts, query, f"?{urlencode(query)}")


def _within(locality: str) -> dict[str, str]:
    return {"locality": locality} if locality else {"no_locality": "yes"}


def _blank_last(pair: tuple[tuple[int, str], Coverage]) -> tuple[bool, str]:
    (_clinic_id, locality), _counts = pair
    return not locality, locality


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    if own := [each for each in clinics if each.has_register and actor.can(Can.CONTACT, each.pk)]:
        url = f"{reverse('register_people')}?standing=due"
        due = queries.due_invitation(own).values("clinic")[: MOST_COUNTED + 1].count()
        label, size = _("Invite people on the register"), min(due, MOST_COUNTED)
        yield Task(Stage.INVITE, label, size, url, has_more=due > size)
