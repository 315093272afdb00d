"""A region's staff see its people together, and nobody else's."""

import io
from zipfile import ZipFile

from django.urls import reverse

from gcscreen.clinics.models import Clinic, Membership, Region
from gcscreen.screening.services.questionnaires import join_queue
from tests.laboratory.tubes import drawn
from tests.lists.test_lists import referred
from tests.people import LOW, screen
from tests.register.lists import enrol

WORKLISTS = ("urgent", "blood", "decision", "to_book")
LISTS = [
    *(reverse("worklist", args=[name]) for name in WORKLISTS),
    *map(reverse, ("tubes", "register_people", "queue")),
]


def text_of(response):
    if not response.streaming:
        return response.text
    book = ZipFile(io.BytesIO(response.getvalue()))
    return "".join(book.read(name).decode() for name in book.namelist())


def test_no_list_print_or_spreadsheet_reaches_beyond_the_region(sign_in, clinic, other_clinic):
    county = Region.objects.create(name="County", parent=clinic.region)
    township = Clinic.objects.create(code="T", name="Township", region=county)
    for place, name in ((clinic, "Ouyang"), (township, "Shangguan"), (other_clinic, "Zhuge")):
        who = {"name": name, "locality": f"{name} Village"}
        screen(place, LOW, symptoms="melaena", **who)
        referred(place, "2", **who)
        drawn(place, "S1", **who)
        enrol(place, **who)
        join_queue(place, {"name": name, "birth_date": "1950-01-01", "symptoms": "none"})
    manager = sign_in("manager")
    Membership.objects.filter(staff=manager.staff).update(clinic=None, region=clinic.region)
    for url in LISTS:
        for form in ("", "print", "xlsx"):
            text = text_of(manager.get(url, {"as": form}))
            assert "Ouyang" in text and "Shangguan" in text and "Zhuge" not in text, (url, form)
        assert manager.get(url, {"clinic": other_clinic.code, "as": "xlsx"}).status_code == 404
    for url in ("/", reverse("register")):
        assert "Zhuge" not in manager.get(url).text
