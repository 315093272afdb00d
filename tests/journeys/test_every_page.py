"""Every page that a GET opens: accessible at tablet width, and wholly in Chinese when asked."""

import re

import lxml.html
import pytest
from django.conf import settings

from gcscreen.clinics.models import Membership
from tests.every_url import page_urls
from tests.journeys.browsing import assert_accessible, browse_as
from tests.people import screen

# Three plain English words in a row.
ENGLISH = re.compile(r"\b[A-Za-z][a-z]+ [a-z]{2,} [a-z]{2,}\b")
NOT_PROSE = "//script | //code | //pre | //*[@lang='en'] | //*[@translate='no']"


@pytest.fixture
def staff_client(sign_in, clinic):
    client = sign_in("administrator", None)
    Membership.objects.create(staff=client.staff, clinic=clinic, role="clinician")
    return client


def every_page(client, clinic):
    """Each address, with its HTML."""
    cancer = {"gastroscopy_date": "2026-04-10", "finding": "gastric_cancer"}
    urls = page_urls(screen(clinic, g17="9", **cancer))
    del urls["api_reference"]  # It is Swagger UI's page, not ours.
    screen(clinic, patient_id="002", symptoms="melaena")
    answers = {url: client.get(url) for url in urls.values()}
    pages = {
        url: answer.text
        for url, answer in answers.items()
        if answer.status_code == 200 and answer["Content-Type"].startswith("text/html")
        if "<html" in answer.text
    }
    assert len(pages) > 50
    return pages


def test_every_page_is_accessible(page, staff_client, clinic):
    page.set_viewport_size({"width": 768, "height": 1024})
    browse_as(page, staff_client.staff)
    for url in every_page(staff_client, clinic):
        page.goto(url)
        assert_accessible(page)


def test_every_page_is_in_chinese(staff_client, clinic):
    staff_client.cookies[settings.LANGUAGE_COOKIE_NAME] = "zh-hans"
    english = {}
    for url, html in every_page(staff_client, clinic).items():
        page = lxml.html.fromstring(html)
        for each in page.xpath(NOT_PROSE):
            each.drop_tree()
        if found := ENGLISH.findall("\n".join([page.text_content(), *page.xpath("//@aria-label")])):
            english[url] = found
    assert not english
