"""Keeping a return as it was sent, and saying what has changed since."""

from collections.abc import Iterator
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.reports.domain.figures import Indicator
from gcscreen.reports.models import SubmittedReturn
from gcscreen.reports.returns.table import TARGETS, WORK, Return
from gcscreen.reports.returns.workbook import written
from gcscreen.screening.queries.selection import Selection


class Difference(NamedTuple):
    clinic: str
    span: str
    figure: Indicator
    submitted: int
    now: int


def may_submit(actor: Actor, clinics: list[Clinic]) -> bool:
    return bool(clinics) and all(actor.can(Can.MANAGE, clinic.pk) for clinic in clinics)


def submit(actor: Actor, selection: Selection) -> SubmittedReturn:
    if not may_submit(actor, selection.clinics):
        raise PermissionDenied
    made = Return.of(selection)
    same = SubmittedReturn.objects.filter(first=made.first, last=made.last, by=actor.user_id)
    if (latest := same.order_by("pk").last()) and latest.counts == made.counts:
        return latest
    kept = SubmittedReturn.objects.create(
        first=made.first,
        last=made.last,
        counts=made.counts,
        workbook=written(made),
        by_id=actor.user_id,
    )
    kept.clinics.set(selection.clinics)
    return kept


def visible(actor: Actor) -> QuerySet[SubmittedReturn]:
    """Those in which the actor may read every clinic's figures, the latest first."""
    others = Clinic.objects.exclude(pk__in=actor.clinic_ids(Can.REPORT))
    return SubmittedReturn.objects.exclude(clinics__in=others).order_by("-pk")


def differences(kept: SubmittedReturn) -> Iterator[Difference]:
    clinics = list(kept.clinics.all())
    present = Return.of(Selection(clinics, kept.first, kept.last)).counts
    spans = {"period": _("Period"), "year": _("Year to date")}
    for clinic in clinics:
        for span, title in spans.items():
            before, after = kept.counts[clinic.code][span], present[clinic.code][span]
            for figure, name, out_of in (*WORK, *TARGETS):
                submitted, now = before.get(name, 0), after.get(name, 0)
                if submitted != now and not out_of:
                    yield Difference(clinic.name, title, figure, submitted, now)
