"""A label has one definition, and one number, on every page and in both languages."""

import io
from collections import defaultdict
from datetime import date, timedelta
from urllib.parse import parse_qs, urlsplit

import openpyxl
import pytest
from django.conf import settings
from django.urls import reverse
from django.utils import translation

from gcscreen.reports.domain import figures
from gcscreen.reports.presenters.dashboards import PAGES
from tests.reports.reading import cells, parsed, signed_in, tiles, words

pytestmark = pytest.mark.django_db
NAMES = [
    *(page.url_name for page in PAGES.values()),
    "endoscopy_quality",
    "returns",
    "dashboard_report",
]
DATES = {"from": date.today() - timedelta(600), "to": date.today() - timedelta(5)}


@pytest.fixture(params=["en", "zh-hans"])
def language(request, small_programme, client):
    signed_in(client).cookies[settings.LANGUAGE_COOKIE_NAME] = request.param
    with translation.override(request.param):
        yield


def definitions(page, labels):
    for tile in page.find_class("tile"):
        yield words(tile.find(".//summary")), words(tile.find(".//p"))
    for link in page.xpath("//*[contains(@class, 'attention')]//a"):
        yield words(link[0]), link.get("title")
    for line in map(words, page.xpath("//ul[contains(@class, 'hint')]/li | //details/p")):
        # A label may hold a colon itself.
        starts = [each for each in labels if line.startswith((f"{each}: ", f"{each}："))]
        if label := max(starts, key=len, default=""):
            yield label, line[len(label) + 1 :].strip()


def totals(page, labels):
    """Each figure that is about everyone in view."""
    for label, (number, lines) in tiles(page).items():
        yield from [(label, number), *lines.items()]
    for table in page.xpath("//table"):
        for name, row in cells(table).items():
            shown = {label: words(cell).partition(" ")[0] for label, cell in row.items()}
            if name in (translation.gettext("Total"), translation.gettext("All")):
                yield from shown.items()
            elif name in labels and str(figures.SCREENINGS) in shown:
                yield name, shown[str(figures.SCREENINGS)]


def test_each_label_has_one_definition_and_one_number(client, language):
    pages = {name: parsed(client, reverse(name), **DATES) for name in NAMES}
    table = {str(each): each for each in figures.table()}
    assert len(table) == len(figures.table())
    numbers, seen_on = defaultdict(set), defaultdict(set)
    for name, page in pages.items():
        for label, definition in definitions(page, table):
            assert definition == str(table[label].definition), (name, label)
        for label, number in totals(page, table):
            if label in table and table[label] is not figures.TIER_SHARE and "/" not in number:
                numbers[label].add(number)
                seen_on[label].add(name)
        for element in page.xpath("//table"):
            for row in cells(element).values():
                for label in row.keys() & table.keys():
                    assert_is_of(table[label], row[label])
    assert {label: each for label, each in numbers.items() if len(each - {"–"}) > 1} == {}
    for each in (figures.SCREENINGS, figures.SCOPED, figures.CANCERS, figures.UPTAKE_SO_FAR):
        assert len(seen_on[str(each)]) >= 3


def test_the_workbook_defines_each_heading_as_the_pages_do(client, language):
    book = openpyxl.load_workbook(io.BytesIO(client.get(reverse("return_workbook"), DATES).content))
    table = {str(each): str(each.definition) for each in figures.table()}
    *tables, glossary = (list(sheet.values) for sheet in book)
    headings = {heading for rows in tables for heading in rows[1][3:]}
    assert {row for row in glossary[1:] if row[0]} == {(each, table[each]) for each in headings}


def assert_is_of(indicator, cell):
    """Under a count's label stands a count, of people who all belong to it."""
    if indicator.unit != "count" or indicator.of is None:
        return
    assert "%" not in words(cell)
    for url in cell.xpath(".//a/@href"):
        query = parse_qs(urlsplit(url).query)
        for dimension, values in indicator.of.where.items():
            assert set(query[dimension]) <= {value or "unknown" for value in values}, url
