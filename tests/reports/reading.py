"""Reading dashboards as a user would."""

import csv
import io
import re
from html import unescape

import lxml.html
import openpyxl
from django.urls import reverse

from gcscreen.reports.presenters.dashboards import PAGES
from tests.people import force_sign_in, make_staff


def signed_in(client, role="clinician", clinic=None):
    force_sign_in(client, make_staff(role, clinic))
    return client


def page_text(client, name, **query):
    response = client.get(reverse(PAGES[name].url_name), query)
    assert response.status_code == 200
    return response.text[response.text.index("<h1>") : response.text.index("</main>")]


def links(html, containing):
    found = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>([^<]*)</a>', html)
    return [(unescape(url), text) for url, text in found if containing in url]


def parsed(client, url, **query):
    response = client.get(url, query) if query else client.get(url)
    assert response.status_code == 200
    return lxml.html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def tiles(page):
    """By label: the tile's number, and the lines beside and under it."""
    found = {}
    for tile in page.find_class("tile"):
        lines = {
            words(line[0]).rstrip(":："): words(line.find("b"))
            for line in tile.find_class("line")
            if line.find("b") is not None
        }
        found[words(tile.find(".//summary"))] = words(tile.find_class("number")[0]), lines
    return found


def cells(element):
    """A table's cells, by the row's name and then the column's."""
    headings = list(map(words, element.xpath(".//thead//th")))
    return {
        words(row[0]): dict(zip(headings[1:], row[1:], strict=True))
        for row in element.xpath(".//tbody/tr")
    }


def attention(page):
    """By label: the number and its address."""
    found = page.xpath("//*[contains(@class, 'attention')]//a")
    return {words(link[0]): (words(link[1]), link.get("href")) for link in found}


def table(client, name, panel, **query):
    response = client.get(reverse("dashboard_download", args=[name, panel]), query)
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def sheets(content):
    """A return's two tables: rows by their first cell, and each row's cells by their heading."""
    tables = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(content)).worksheets[:2]:
        _title, headings, *rows = sheet.values
        tables[sheet.title] = {row[0]: dict(zip(headings, row, strict=True)) for row in rows}
    return tables


def keyed(rows):
    return {next(iter(row.values())): row for row in rows}
