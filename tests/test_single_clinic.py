"""What one doctor's clinic does not need is out of sight, and can still be found."""

import pytest

from tests.people import screen
from tests.reports.reading import parsed, words

MENU = "//nav[@aria-label='Main']/div//a"
PLACE = "//input[@name='locality' or @name='address']/@name"


def test_the_menu_holds_only_daily_work(sign_in):
    menu = parsed(sign_in("administrator"), "/").xpath(MENU)
    assert list(map(words, menu)) == [
        "Home", "New screening", "Run of results", "Calculator", "Dashboard"
    ]  # fmt: skip


def test_a_second_clinic_brings_the_rest(sign_in, other_clinic):
    menu = parsed(sign_in("administrator", None), "/").xpath(MENU)
    assert {"Unmatched results", "Research"} <= set(map(words, menu))


@pytest.mark.parametrize(
    ("page", "url"),
    [
        ("/", "/unmatched/"),
        ("/dashboard/", "/dashboard/validation/"),
        ("/dashboard/", "/dashboard/returns/"),
        ("/dashboard/", "/dashboard/quarters/"),
        ("/dashboard/", "/dashboard/capacity/"),
    ],
)
def test_the_rest_is_folded_away(sign_in, page, url):
    (link,) = parsed(sign_in("clinician"), page).xpath(f"//a[@href='{url}']")
    assert link.xpath("ancestor::details")


def test_a_place_is_asked_only_with_a_feature_or_when_it_is_known(sign_in, clinic):
    client, screening = sign_in("clinician"), screen(clinic, locality="East village")
    assert not parsed(client, "/new/").xpath(PLACE)
    assert parsed(client, f"/screenings/{screening.pk}/correct/").xpath(PLACE) == ["locality"]
    clinic.has_register = True
    clinic.save()
    assert parsed(client, "/new/").xpath(PLACE) == ["locality", "address"]
