"""The list of outstanding tubes, and its counts for Home."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from operator import attrgetter
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.lists.columns import BulkAction, Cell, Column
from gcscreen.lists.filters import Among, Day
from gcscreen.lists.pages import ListPage, Tab
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.domain.tubes import TubeStatus
from gcscreen.screening.models import Tube
from gcscreen.screening.queries.tubes import DAYS_TO_RESULT, long_ago, outstanding, overdue_before
from scoring import options
from scoring.rules.blood import BLOOD_JOINS_WITHIN_DAYS

# By the parameter of the address that chooses each.
_TABS = {
    "to_send": _("To send"),
    "sent": _("On the way"),
    "received": TubeStatus.RECEIVED.label,
    "overdue": _("Overdue"),
}


def _conditions(today: date) -> dict[str, Q]:
    """A very old tube is only overdue. It may date from before the clinic tracked tubes."""
    return {
        "to_send": Q(
            status=TubeStatus.DRAWN, drawn_on__gte=long_ago(today), clinic__tracks_specimens=True
        ),
        "sent": Q(status=TubeStatus.SENT),
        "received": Q(status=TubeStatus.RECEIVED),
        "overdue": Q(drawn_on__lt=overdue_before(today)),
    }


def _sizes(clinics: Sequence[Clinic]) -> dict[str, int]:
    counts = {name: Count("id", filter=q) for name, q in _conditions(clinics[0].today()).items()}
    return outstanding([each.pk for each in clinics]).aggregate(all=Count("id"), **counts)


def _patient(tube: Tube) -> Cell:
    patient, url = tube.patient, reverse("screening", args=[tube.screening_id])
    about = (patient.name and patient.code, options.SEX.get(patient.sex), tube.screening.age)
    return Cell(
        patient.name or patient.code, url, notes=[" · ".join(map(str, filter(None, about)))]
    )


def _status(tube: Tube) -> Cell:
    shipping_list = None
    if tube.shipment:
        url = reverse("shipping_list", args=[tube.shipment])
        shipping_list = Cell(_("Shipping list"), url)
    return Cell(tube.get_status_display(), notes=[shipping_list])


def _days(tube: Tube) -> Cell:
    days = (tube.clinic.today() - tube.drawn_on).days
    return Cell(days, tag="high" * (days > DAYS_TO_RESULT))


def _advice(tube: Tube) -> Cell:
    code = tube.screening.recommendation
    return Cell(options.RECOMMENDATIONS[code], tag=code)


def _is_tracked(tube: Tube) -> bool:
    return tube.clinic.tracks_specimens


def _is_unsent(tube: Tube) -> bool:
    return _is_tracked(tube) and tube.status == TubeStatus.DRAWN


def _is_unreceived(tube: Tube) -> bool:
    return _is_tracked(tube) and tube.status != TubeStatus.RECEIVED


_CLINIC = Column(_("Clinic"), lambda tube: tube.clinic.name, ["clinic__name"], is_anonymous=True)
_ACTIONS = {
    "labels": BulkAction(_("Print labels"), "tube_labels", Can.ENTER_RESULTS, _is_tracked),
    "send": BulkAction(_("Send"), "send_tubes", Can.ENTER_RESULTS, _is_unsent),
    "receive": BulkAction(
        _("Mark as received"), "receive_tubes", Can.ENTER_RESULTS, _is_unreceived
    ),
    "reject": BulkAction(_("Reject"), "reject_tubes", Can.ENTER_RESULTS, _is_tracked),
    "give_up": BulkAction(_("Give up"), "give_up_tubes", Can.ENTER_RESULTS),
}


class Tubes(ListPage):
    template_name = "laboratory/tubes.html"
    title = _("Tubes")
    purpose = _("Every tube stays here until it has a result, is rejected or is given up.")
    when_empty = _("No tube is on this list")
    order = ("drawn_on",)
    page_size = 100
    columns = (
        Column(_("Specimen ID"), lambda tube: tube.number, ["number"], "brief"),
        Column(_("Patient"), _patient, ["patient__name"], "who"),
        _CLINIC,
        Column(_("Date drawn"), attrgetter("drawn_on"), ["drawn_on"], "brief", is_anonymous=True),
        Column(_("Status"), _status, ["status"], "brief", is_anonymous=True),
        Column(_("Recommendation"), _advice, is_anonymous=True),
        Column(_("Days waiting"), _days, style="num", is_anonymous=True),
    )
    filters = (
        Among("locality", _("Locality"), "screening__locality"),
        Day("from", _("Drawn from"), "drawn_on__gte"),
        Day("to", _("Drawn until"), "drawn_on__lte"),
    )

    def setup(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.tab = next((name for name in _TABS if self.chosen(name)), "")
        self.starts_ticked = self.tab == "to_send"
        # Every row starts ticked there, so it offers only what is done to a whole rack.
        names = ("labels", "send") if self.starts_ticked else _ACTIONS
        self.bulk_actions = [_ACTIONS[name] for name in names]

    @cached_property
    def is_tracking(self) -> bool:
        return any(clinic.tracks_specimens for clinic in self.clinics)

    def queryset(self) -> QuerySet[Tube]:
        tubes = outstanding([clinic.pk for clinic in self.clinics])
        condition = _conditions(self.clinics[0].today()).get(self.tab, Q())
        return tubes.filter(condition).select_related("patient", "clinic", "screening")

    def get_columns(self) -> Sequence[Column]:
        return [each for each in self.columns if each is not _CLINIC or len(self.clinics) > 1]

    def get_tabs(self) -> Sequence[Tab]:
        sizes, clinics = _sizes(self.clinics), {"clinic": self.request.GET.getlist("clinic")}

        def tab(name: str, label: Any) -> Tab:
            query = urlencode({name: 1} | clinics if name else clinics, doseq=True)
            return Tab(label, f"?{query}", name == self.tab, sizes[name or "all"])

        names = _TABS if self.is_tracking else ["overdue"]
        return [tab("", _("All")), *(tab(name, _TABS[name]) for name in names)]

    def extra_context(self) -> dict[str, Any]:
        old = self.queryset().filter(drawn_on__lt=long_ago(self.clinics[0].today()))
        return {"old": old.count(), "days": BLOOD_JOINS_WITHIN_DAYS}


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    """A clinic that tracks no tubes hears of them only when some are overdue."""
    own = [clinic for clinic in clinics if actor.can(Can.ENTER_RESULTS, clinic.pk)]
    if not own:
        return
    sizes, url = _sizes(own), reverse("tubes")
    tracking = [clinic for clinic in own if clinic.tracks_specimens]
    if tracking:
        tracked = sizes if tracking == own else _sizes(tracking)
        if any(actor.can(Can.REGISTER, clinic.pk) for clinic in tracking):
            yield Task(
                Stage.SCREEN, _("Label and send tubes"), tracked["to_send"], f"{url}?to_send=1"
            )
        if any(actor.can(Can.IMPORT, clinic.pk) for clinic in tracking):
            yield Task(Stage.SCREEN, _("Scan tubes in"), tracked["sent"], reverse("scan_tubes"))
    if tracking or sizes["overdue"]:
        yield Task(Stage.SCREEN, _("Chase overdue tubes"), sizes["overdue"], f"{url}?overdue=1")
