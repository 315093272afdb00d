"""Which screenings a URL means. A count, its list and its export all start from one of these."""

from dataclasses import dataclass, field, replace
from datetime import date

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Substr
from django.db.models.lookups import In
from django.http import Http404, QueryDict
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.regions import Regions
from gcscreen.screening.counts.dimensions import CHARACTERS, DIMENSIONS
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.worklists import WORKLISTS
from scoring.fields import FIELDS
from scoring.problems import Problem

# A blank value in a URL means "any", as a form sends it; this one means "not known".
UNKNOWN = "unknown"
_DATES = ("from", "to", "referred_by", "waiting_since")
# Dimension: the values that it may have.
Where = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Selection:
    clinics: list[Clinic]
    first: date | None = None
    last: date | None = None
    where: Where = field(default_factory=dict)
    referred_by: date | None = None
    worklist: str = ""
    # At its present step since this day or earlier.
    waiting_since: date | None = None
    locality: str = ""

    @classmethod
    def from_query(cls, actor: Actor, action: Can, query: QueryDict) -> "Selection":
        """Read `clinic`, `region`, `locality`, `worklist`, the dates and any dimension."""
        clinics = actor.clinics(action)
        if codes := set(query.getlist("clinic")) - {""}:
            clinics = [clinic for clinic in clinics if clinic.code in codes]
            if len(clinics) < len(codes):
                raise Http404
        if region := query.get("region"):
            regions = Regions()
            clinics = regions.clinics_in(regions.named(region), clinics)
        where = {
            name: tuple("" if value == UNKNOWN else value for value in values)
            for name in DIMENSIONS
            if (values := [value for value in query.getlist(name) if value])
        }
        worklist = query.get("worklist", "")
        is_known = all(set(values) <= set(DIMENSIONS[name]) for name, values in where.items())
        if not is_known or (worklist and worklist not in WORKLISTS):
            raise Problem(_("The address holds a filter that does not exist."))
        first, last, referred_by, waiting_since = (_day(query.get(name, "")) for name in _DATES)
        if first and last and first > last:
            raise Problem(_("The first date is after the last."))
        locality = query.get("locality", "").replace("\0", "")
        return cls(clinics, first, last, where, referred_by, worklist, waiting_since, locality)

    def narrowed(self, **where: tuple[str, ...]) -> "Selection":
        return replace(self, where=intersection(self.where, where))

    def screenings(self) -> QuerySet[Screening]:
        ids = [clinic.pk for clinic in self.clinics]
        return self.matching(Screening.objects.filter(clinic__in=ids))

    def matching(self, found: QuerySet[Screening]) -> QuerySet[Screening]:
        """Every limit but the clinics, for a caller who has narrowed those further."""
        limits = {
            "day__gte": self.first,
            "day__lte": self.last,
            "referred_on__lte": self.referred_by,
            "since__lte": self.waiting_since,
        }
        # Few are waiting, so the queue's index finds them sooner than the dates' would.
        found = found.alias(day=unindexed("date") if self.waiting_since else F("date"))
        found = found.exclude(profile="")
        found = found.filter(**{lookup: day for lookup, day in limits.items() if day})
        if self.locality:
            lacking = Q(locality=None) if self.locality == UNKNOWN else Q()
            found = found.filter(Q(locality=self.locality) | lacking)
        if "step" in self.where:  # Said again as a column, so that the queue's index can serve.
            found = found.filter(step__in=self.where["step"])
        for name, values in self.where.items():
            character = Substr("profile", list(DIMENSIONS).index(name) + 1, 1)
            found = found.filter(In(character, [CHARACTERS[name][value] for value in values]))
        if self.worklist and self.clinics:
            found = found.filter(WORKLISTS[self.worklist].holds(self.clinics[0].today()))
        return found


def intersection(first: Where, second: Where) -> Where:
    """The filter that lets through only what both do."""
    return first | {
        name: tuple(value for value in values if value in first.get(name, values))
        for name, values in second.items()
    }


def unindexed(column: str) -> Coalesce:
    """The column as an expression, for which no planner will choose an index."""
    return Coalesce(column, column)


def _day(text: str) -> date | None:
    canonical = FIELDS["screening_date"].parse(text)
    return date.fromisoformat(canonical) if canonical else None
