"""A count, its list and its export are the same people, whatever the filters."""

from collections import Counter
from datetime import date, timedelta
from random import Random

import pytest
from django.db import connection
from django.http import QueryDict
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from gcscreen.audit.models import Action, AuditEvent
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.periods import first_day, last_day, split
from gcscreen.reports.presenters.dashboards import PAGES
from gcscreen.reports.queries.census import Census
from gcscreen.reports.queries.lists import ScreeningIds
from gcscreen.screening.counts.dimension_labels import words_for
from gcscreen.screening.counts.dimensions import DIMENSIONS
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.selection import Selection
from tests.people import SYSTEM
from tests.reports.reading import links, page_text, signed_in, table

pytestmark = pytest.mark.django_db
TODAY = date.today()
DAYS = st.none() | st.dates(TODAY - timedelta(760), TODAY + timedelta(10))
GROUPS = [
    who.SCREENED,
    who.CANCERS,
    figures.UPTAKE.numerator,
    who.EXACT_SCORE,
    who.OVERDUE_PATHOLOGY,
]
# The last has dimensions that no one topic holds.
FILTERS = [{}, {"sex": ("male",)}, {"step": ("booked", "closed"), "smoking": ("yes",)}]


@pytest.fixture(autouse=True)
def _programme(programme):
    pass


@given(st.dates(date(2020, 1, 1), date(2026, 1, 1)), st.integers(0, 1200), st.booleans())
def test_periods_hold_each_day_once(first, length, use_years):
    years, months, days = split(first, first + timedelta(length), use_years)
    assert len(years) % 12 == years.start % 12 == 0
    whole = [
        (first_day(month), last_day(month), sign)
        for span, sign in [(years, 1), *months]
        for month in span
    ]
    held = Counter()
    for start, end, sign in whole + days:
        held.update(dict.fromkeys(range(start.toordinal(), end.toordinal() + 1), sign))
    assert held == Counter(range(first.toordinal(), first.toordinal() + length + 1))


@settings(max_examples=60)
@given(DAYS, DAYS, st.sampled_from(GROUPS), st.sampled_from(FILTERS), st.integers(1, 4))
def test_counts_and_lists_equal_a_plain_query(first, last, group, where, clinics):
    selection = Selection(Actor.of(None).clinics(Can.REPORT)[:clinics], first, last, where)
    census = Census(selection)
    narrowed = group.within(selection, census.today)
    plain = narrowed.screenings().order_by("clinic__name", "-date", "-id")
    ids = list(plain.values_list("id", flat=True))
    assert census.count(group) == sum(census.by_month(group).values()) == len(ids)
    assert census.by_clinic(group) == [
        plain.filter(clinic=each).count() for each in selection.clinics
    ]
    listed, middle = ScreeningIds(narrowed), len(ids) // 3
    assert (len(listed), listed[middle : middle + 400]) == (len(ids), ids[middle : middle + 400])


@pytest.mark.parametrize("name", [name for name in PAGES if name != "capacity"])
def test_every_count_opens_that_many_patients(client, name):
    filters = {"from": TODAY - timedelta(500), "to": TODAY - timedelta(9), "sex": "male"}
    counts = sorted(set(links(page_text(signed_in(client), name, **filters), "/patients/")))
    for url, text in counts:
        selection = Selection.from_query(
            Actor.of(None), Can.EXPORT, QueryDict(url.partition("?")[2])
        )
        assert f"{selection.screenings().count():,}" == text, url
    url, text = Random(1).choice(counts)
    page = client.get(url)
    assert f"{page.context['page'].paginator.count:,}" == text
    assert url.endswith("&" + links(page.text, "/export/?")[0][0].partition("?")[2])
    assert AuditEvent.objects.filter(action=Action.LIST).count() == len(page.context["rows"])


def test_a_clinic_sees_nothing_of_another(client):
    own, other = Clinic.objects.all()[:2]
    signed_in(client, "manager", own)
    for url in ("/dashboard/report/", "/dashboard/patients/", "/dashboard/report.json"):
        text = client.get(url).text
        assert other.name not in text and other.code not in text
        assert client.get(url, {"clinic": other.code}).status_code == 404
    assert [row["Clinic"] for row in table(client, "clinics", "tiers")] == [own.name]


def test_the_number_of_queries_does_not_grow_with_the_clinics(client):
    def queries(**query):
        with CaptureQueriesContext(connection) as made:
            client.get("/dashboard/clinics/", query)
        return len(made)

    signed_in(client).get("/dashboard/clinics/")
    assert queries(clinic=["D001", "D002", "D003", "D004"]) == queries(clinic=["D001", "D002"])


def test_every_value_of_every_dimension_has_a_label():
    for dimension, values in DIMENSIONS.items():
        name, words = words_for(dimension)
        assert name and len(set(words.values()) - {""}) == len(values), dimension


@pytest.mark.parametrize("days_ago", [-1, 0, 45, 90, 400, 40_000])
def test_those_referred_by_any_day_are_counted(days_ago):
    late = Screening.objects.filter(referred_on__lt=TODAY - timedelta(400)).order_by("id")[:5]
    Screening.objects.filter(id__in=list(late.values_list("id", flat=True))).update(
        referred_on=TODAY
    )
    day = date.max if days_ago < 0 else TODAY - timedelta(days_ago)
    selection = Selection(SYSTEM.clinics(Can.REPORT), referred_by=day)
    expected = Screening.objects.filter(referred_on__lte=day).count()
    assert Census(selection).count(who.SCREENED) == expected
