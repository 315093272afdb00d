"""One hospital, two townships and one laboratory work a morning, and every action is counted."""

import csv
import io
import re
from collections import Counter
from datetime import date
from itertools import chain
from random import Random

import pytest
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from playwright.sync_api import expect
from stdnum.cn import ric

from gcscreen.clinics.models import Clinic, Membership, Region, Staff
from gcscreen.patients.models import Patient
from gcscreen.register.queries import Coverage, coverage
from gcscreen.screening.models import Entry, Screening, Tube
from tests.jobs.running import run_jobs
from tests.journeys.browsing import browse_as
from tests.people import force_sign_in
from tests.reports.cohort import derivation_rows

MARKERS = ("pg1", "pg2", "g17", "hp_igg")
ASKED = ("pickled_food", "fried_food", "family_history")
SOUND = {"fasting": "yes", "g17_delayed": "no", "acid_suppressant": "no"}
USUAL_ANSWERS = {"consent": "yes", "exclusions": "none"} | SOUND
LAPTOP = {"width": 1366, "height": 768}
FIRST, SECOND = ["Tab", "Space"], ["Tab", "ArrowRight"]
# The first of the queue are typed in Chromium. For speed, the rest send the same form directly.
TYPED = 4
# By their place in the queue.
SYMPTOMS = {1: "melaena", 40: "abdominal_pain"}


class Desk:
    """Counts the clicks and keystrokes of each stage. A scan is no keystroke, but its Enter is."""

    def __init__(self, page):
        self.page, self.clicks, self.keys = page, Counter(), Counter()
        page.clock.install()

    def sit(self, stage, staff):
        self.stage = stage
        browse_as(self.page, staff, translation.get_language())
        self.page.goto("/")

    def click(self, target):
        self.clicks[self.stage] += 1
        self.page.clock.fast_forward(500)  # Some buttons ignore a click that comes sooner.
        target.first.click()

    def open(self, label, within="main"):
        """Follow a link or press a button, by its English words."""
        words = re.compile(rf"^[\d\s]*{_(label)}\s*$")  # On Home, a count comes first.
        with self.page.expect_navigation():
            self.click(self.page.locator(within).locator("a, button").filter(has_text=words))

    def menu(self, label):
        self.open(label, within=".sidebar")

    def press(self, *keys):
        for key in keys:
            self.keys[self.stage] += 1
            self.page.keyboard.press(key)

    def scan(self, code):
        self.page.keyboard.insert_text(code)
        self.press("Enter")

    def upload(self, rows, check, store):
        text = io.StringIO()
        writer = csv.DictWriter(text, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
        self.clicks[self.stage] += 2  # The box, then the file.
        file = {"name": "list.csv", "mimeType": "text/csv", "buffer": text.getvalue().encode("gbk")}
        self.page.locator("input[type=file]").set_input_files(file)
        for label in (check, store):
            self.open(label)
            run_jobs()
            self.page.reload()


@pytest.fixture
def county(transactional_db):
    region = Region.objects.create(name="County")
    hospital = Clinic.objects.create(code="H", name="Hospital", region=region)
    township = {"has_endoscopy": False, "usual_unit": hospital, "tracks_specimens": True}
    for code in ("T1", "T2"):
        Clinic.objects.create(code=code, name=code, region=region, has_register=True, **township)

    def staff(role, code=None):
        member = Staff.objects.get_or_create(username=f"{role}{code}", name=role)[0]
        place = {"clinic": Clinic.objects.get(code=code)} if code else {"region": region}
        Membership.objects.get_or_create(staff=member, role=role, **place)
        return member

    return staff


def villagers():
    """Their ages, answers and results are a seeded sample of the study's cohort."""
    random = Random(17)
    for number, row in enumerate(random.sample(list(derivation_rows()), 300)):
        age = date.fromisoformat(row["screening_date"]) - date.fromisoformat(row["birth_date"])
        digits = f"110101{date.today() - age:%Y%m%d}{2 * number + (row['sex'] == 'male'):03}"
        yield row | {
            "name": "".join(map(random.choice, ("王李张刘陈杨", "建秀志桂永玉", "国英强兰明珍"))),
            "national_id": digits + ric.calc_check_digit(digits + "0"),
            "symptoms": SYMPTOMS.get(number, "none"),
        }


def import_register(desk, people):
    desk.menu("Register")
    desk.open("Import a list")
    rows = [
        {"机构代码": f"T{number % 2 + 1}", "姓名": each["name"], "身份证号": each["national_id"]}
        | {"村": "东西南北"[number % 4] + "村", "住址": f"{number}号"}
        for number, each in enumerate(people)
    ]
    desk.upload(rows, "Check the file", "Import these people")


def type_intake(desk, person):
    page = desk.page
    expect(page.locator("[name=national_id]")).to_be_focused()
    desk.scan(person["national_id"])
    expect(page.locator("[name=consent]").first).to_be_focused()
    assert page.evaluate("document.documentElement.scrollHeight") <= LAPTOP["height"]
    assert page.locator("#main-form :checked").count() == 1  # The sex, and no clinical answer.
    habits = (SECOND if person[name] in ("regular", "yes") else FIRST for name in ASKED)
    # Consents; no symptom, history or drug; diet and family; fasting, and not delayed.
    desk.press("ArrowRight", *FIRST * 3, *chain(*habits), *SECOND, *FIRST)
    if has_symptom := person["symptoms"] != "none":
        desk.click(page.locator(f"[name=symptoms][value={person['symptoms']}]"))
    with page.expect_navigation():
        desk.press("Enter")
    if has_symptom:
        desk.open("Screen another person")
    else:
        expect(page.get_by_role("link", name=_("Screen another person"))).to_be_focused()
        with page.expect_navigation():
            desk.press("Enter")


def send_intake(client, person):
    found = client.post(reverse("find_person"), {"national_id": person["national_id"]})
    typed = {name: person[name] for name in (*ASKED, "symptoms")} | USUAL_ANSWERS
    day = {"screening_date": found.context["clinic"].today()}
    assert client.post(reverse("intake"), found.context["fills"] | typed | day).status_code == 302


def label_and_send(desk):
    desk.open("Label and send tubes")
    desk.open("Print labels")
    expect(desk.page.locator("svg.barcode")).to_have_count(30)
    desk.clicks[desk.stage] += 2  # Print, and Back.
    desk.page.go_back()
    desk.open("Send")


def tube_of(person):
    tubes = Tube.objects.filter(patient__national_id=person["national_id"])
    return tubes.latest("id").number


def results(person):
    return {"specimen_id": tube_of(person)} | {name: person[name] for name in MARKERS}


def draw_again(desk):
    desk.open("Take blood again")
    desk.open("Draw blood")
    for name, answer in SOUND.items():
        desk.click(desk.page.locator(f"[name={name}][value={answer}]"))
    desk.open("Save")


def decide(desk):
    desk.open("Decide one by one")
    page = desk.page
    rows = page.locator("tbody tr")
    one_by_one = rows.count()
    with page.expect_navigation():
        desk.click(rows.first.get_by_role("link"))
    for _each in range(one_by_one):
        with page.expect_navigation():
            desk.click(page.locator(".verdict .btn-primary"))
    desk.open("Refer those ticked")
    desk.open("Accept “no referral” for those ticked")
    return one_by_one


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_a_county_morning(page, client, county, language):
    page.set_viewport_size(LAPTOP)
    translation.activate(language)
    desk, people = Desk(page), list(villagers())
    desk.sit("register", county("manager"))
    import_register(desk, people)

    came = people[:60]
    for township in (0, 1):
        nurse = county("nurse", f"T{township + 1}")
        desk.sit("intake", nurse)
        desk.menu("New screening")
        for person in came[township:TYPED:2]:
            type_intake(desk, person)
        force_sign_in(client, nurse)
        for person in came[TYPED + township :: 2]:
            send_intake(client, person)
        desk.sit("labels", nurse)
        label_and_send(desk)
    assert Tube.objects.filter(status="sent").count() == 60

    waiting = Patient.objects.filter(screenings__step="blood")
    unsettled = set(waiting.values_list("national_id", flat=True))
    lost, rejected = (
        next(each for each in came[township::2] if each["national_id"] in unsettled)
        for township in (0, 1)
    )
    arrived = [each for each in came if each is not lost]
    desk.sit("laboratory", county("lab"))
    desk.open("Scan tubes in")
    for person in arrived:
        desk.scan(tube_of(person))
    desk.open("Save")
    expect(page.locator("main")).to_contain_text(tube_of(lost))
    desk.menu("Import")
    spoilt = dict.fromkeys(MARKERS, "溶血")
    rows = [results(each | spoilt if each is rejected else each) for each in arrived]
    Random(1).shuffle(rows)
    desk.upload(rows, "Upload and preview", "Import")
    desk.menu("Tubes")
    expect(page.locator("tbody tr")).to_have_count(1)
    desk.click(page.locator("[name=chosen]"))
    desk.open("Give up")
    desk.click(page.locator("[name=why][value=lost]"))
    desk.open("Give up")
    assert Counter(Tube.objects.values_list("status", flat=True)) == {
        "reported": 58, "lost": 1, "rejected": 1
    }  # fmt: skip

    for code in ("T1", "T2"):
        desk.sit("two more tubes", county("nurse", code))
        draw_again(desk)
    desk.sit("two more tubes", county("lab"))
    desk.menu("Import")
    desk.upload([results(lost), results(rejected)], "Upload and preview", "Import")

    desk.sit("decisions", county("clinician"))
    expect(page.locator("main section").first).to_contain_text(came[1]["name"])
    one_by_one = decide(desk)

    print(f"Clicks: {dict(desk.clicks)}. Keys: {dict(desk.keys)}. One by one: {one_by_one}.")
    assert Entry.objects.filter(kind="decision").values("screening").distinct().count() == 60
    assert set(Screening.objects.values_list("step", "unit__code")) == {
        ("to_book", "H"), ("recall_screening", None)
    }  # fmt: skip
    register = Coverage.total(coverage(Clinic.objects.all()).values())
    assert Patient.objects.filter(locality="东村").count() == 15
    assert (register.people, register.screened) == (300, 60)
    assert desk.clicks["decisions"] <= 30
    assert desk.keys["intake"] <= TYPED * 25
