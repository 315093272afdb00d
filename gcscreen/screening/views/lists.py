"""What every list of screenings shares."""

from collections.abc import Sequence
from functools import cached_property

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.lists.columns import Column
from gcscreen.lists.filters import Among, Day, Filter, OneOf
from gcscreen.lists.pages import ListPage
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row, screening_rows
from gcscreen.screening.queries.lookup import may
from gcscreen.screening.queries.worklists import QUEUE_ORDER
from scoring import options


class ScreeningList(ListPage):
    """Give a title, `queryset` and columns. The clinic and locality follow the first column."""

    columns: Sequence[Column] = (show.PATIENT, show.SCREENED, show.RECOMMENDATION, show.STATUS)
    order: Sequence[str] = QUEUE_ORDER
    # What the two date boxes are about: a field, and their labels.
    dates = ("date", _("Screened from"), _("Screened until"))

    def load(self, ids: list[int]) -> list[Row]:
        return screening_rows(ids)

    def may(self, action: Can, row: Row) -> bool:
        return may(self.request.actor, action, row.patient, row.screening)

    def get_columns(self) -> Sequence[Column]:
        first, *others = self.columns
        return [first, show.place(self.clinics), *others]

    def get_filters(self) -> Sequence[Filter]:
        field, first, last = self.dates
        tiers = {tier for clinic in self.clinics for tier in clinic.scoring_rule.tiers}
        offered = {code: name for code, name in options.ANY_TIER.items() if code in tiers}
        is_asked = any("locality" not in clinic.unasked for clinic in self.clinics)
        found: list[Filter] = [Among("locality", _("Locality"), "locality", is_asked)]
        found += [OneOf("tier", _("Tier"), "tier", offered)]
        if show.UNIT in self.columns:
            found += [OneOf("unit", _("Endoscopy unit"), self._at_unit, self._unit_names)]
        found += [Day("from", first, f"{field}__gte"), Day("to", last, f"{field}__lte")]
        return [*found, *self.filters]

    @cached_property
    def _unit_names(self) -> dict[str, str]:
        return dict(Clinic.objects.filter(has_endoscopy=True).values_list("code", "name"))

    def _at_unit(self, code: str) -> Q:
        unit = Clinic.objects.get(code=code)
        return Q(unit=unit) | Q(unit=None, clinic=unit, referred_on__isnull=False)
