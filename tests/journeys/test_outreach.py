"""A day with no network, in a browser whose profile is on the disk."""

import json
import socket
from contextlib import contextmanager, suppress
from random import Random

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from gcscreen.outreach import presenters
from gcscreen.outreach.models import SealingKey
from gcscreen.outreach.views import device
from gcscreen.screening.models import Screening, Statement, WaitingRow
from gcscreen.screening.services import specimen_numbers
from scoring.problems import Problem
from scoring.records import with_resident_id
from tests.journeys.browsing import CHROMIUM, assert_accessible, browse_as
from tests.journeys.conftest import PATIENCE_MS
from tests.outreach.devices import VISIT
from tests.people import make_staff, record_of, resident_id

# Quicker than 60 times 12 steps from outside. The page's own listeners still do all the work.
TAKE = """async (people) => {
    for (const person of people) {
        const form = document.querySelector("form");
        for (const [name, value] of Object.entries(person)) {
            const box = form.querySelector(`[name=${name}][value="${value}"]:not([type=text])`);
            if (box) box.click();
            else Object.assign(form.elements[name], { value })
                .dispatchEvent(new Event("input", { bubbles: true }));
        }
        form.querySelector("button").click();
        while (form.isConnected) {
            const refusal = form.querySelector(".error-summary:not([hidden])");
            if (refusal) throw new Error(refusal.innerText);
            await new Promise((resolve) => setTimeout(resolve));
        }
    }
}"""
STORAGE = """async () => {
    const store = await import("/static/js/outreach/store.js");
    const kept = await (await caches.open("outreach")).keys();
    return {
        entries: await store.all(),
        other: [{ ...localStorage }, { ...sessionStorage }],
        caches: await caches.keys(),
        urls: kept.map((each) => each.url.replace(location.origin, "")),
    };
}"""


class Network:
    """Cuts the test server's connections. Playwright's own switch misses a service worker's."""

    def __init__(self):
        self.is_up, self.connections = True, []

    def accept(self, connection, _address):
        self.connections.append(connection)
        return self.is_up

    def cut(self):
        self.is_up = False
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def network(live_server, transactional_db, monkeypatch):
    network = Network()
    monkeypatch.setattr(live_server.thread.httpd, "verify_request", network.accept)
    return network


@contextmanager
def started(browser, profile, url):
    context = browser.browser_type.launch_persistent_context(
        profile, executable_path=CHROMIUM, base_url=url
    )
    context.set_default_timeout(PATIENCE_MS)
    page, faults = context.pages[0], []
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    context.close()
    assert not faults


def villager(number):
    return VISIT | {
        "name": f"欧阳Villager{number:02}",
        "national_id": resident_id(number + 1),
        "phone": f"139555{number:05}",
        "specimen_id": f"TUBE{number:02}",
    }


def open_page(page, staff):
    browse_as(page, staff)
    page.goto("/outreach/")
    expect(page.locator("#ready")).to_be_visible()


def test_sixty_people_survive_a_restart_and_a_cut_while_sending(
    browser, live_server, network, clinic, tmp_path, monkeypatch
):
    nurse, people = make_staff("nurse", clinic), [villager(number) for number in range(60)]
    people[7]["symptoms"] = "melaena"
    with started(browser, tmp_path, live_server.url) as page:
        open_page(page, nurse)
        network.cut()
        page.goto("/outreach/?language=zh-hans")
        expect(page.locator("#offline")).to_be_visible()
        assert "网络" in page.inner_text("#offline")
        for name in ("name", "national_id", "phone"):
            page.locator(f"[name={name}]").press_sequentially(people[0][name])
        page.evaluate(TAKE, people)
        expect(page.locator("#unsent")).to_have_text("60")
        stored = page.evaluate(STORAGE)
    assert {key for entry in stored["entries"] for key in entry} == {"id", "sealed", "specimen"}
    assert len({len(entry["sealed"]) // 100 for entry in stored["entries"]}) == 1
    assert (stored["other"], stored["caches"]) == ([{"outreach": "used"}, {}], ["outreach"])
    assert set(stored["urls"]) == {"/outreach/", *presenters.files_to_keep()}
    disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"TUBE07" in disk
    for secret in ("Villager", "欧阳", "11010119700615", "139555000", "symptoms=melaena"):
        assert secret.encode() not in disk and secret.encode("utf-16-le") not in disk, secret

    def receive_and_lose_the_third_answer(*args):
        fates = receive(*args)
        if Screening.objects.count() == 30 and "stored" in fates:
            network.cut()
        return fates

    receive = device.receive
    monkeypatch.setattr(device, "receive", receive_and_lose_the_third_answer)
    with started(browser, tmp_path, live_server.url) as page:
        page.goto("/outreach/")
        expect(page.locator("#unsent")).to_have_text("60")
        network.is_up = True
        page.reload()  # Closing the browser ended the sign-in.
        expect(page.locator("#signed-out")).to_be_visible()
        browse_as(page, nurse)
        page.click("#send-now")
        expect(page.locator("#offline")).to_be_visible()
        expect(page.locator("#unsent")).to_have_text("40")
        assert Screening.objects.count() == 30
        network.is_up = True
        page.click("#send-now")
        expect(page.locator("#unsent")).to_have_text("0")
    stored = Screening.objects.values_list("patient__name", "specimen_id")
    assert sorted(stored) == [(each["name"], each["specimen_id"]) for each in people]
    assert Screening.objects.get(recommendation="urgent").specimen_id == "TUBE07"
    assert (Statement.objects.filter(user=nurse).count(), WaitingRow.objects.count()) == (60, 0)


def test_slips_are_caught_and_the_last_entry_can_be_withdrawn(page, network, clinic):
    page.set_viewport_size({"width": 360, "height": 740})
    open_page(page, make_staff("nurse", clinic))
    network.cut()
    page.evaluate(TAKE, [villager(1)])
    page.get_by_label("National ID").fill(resident_id(3).replace("0615", "0616"))
    page.get_by_label("Specimen ID").fill("tube01")
    page.keyboard.press("Enter")
    expect(page.locator(".field .error")).to_contain_text(["fails its check", "Another tube"])
    page.get_by_label("Difficulty swallowing").check()
    expect(page.locator("#alarm")).to_be_in_viewport()
    page.get_by_role("button", name="Save, and take").click()
    expect(page.locator(".error-summary")).to_be_focused()
    expect(page.locator(".error-summary")).to_contain_text("Pickled food: Choose an answer.")
    assert_accessible(page)

    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#withdraw")
    expect(page.locator("#unsent")).to_have_text("0")
    page.evaluate(TAKE, [{k: v for k, v in villager(1).items() if k != "symptoms"}])
    expect(page.locator("#saved-urgent")).to_be_visible()
    page.keyboard.press("Control+z")
    expect(page.get_by_label("National ID")).to_have_value("")


def test_the_device_judges_ids_and_labels_as_the_site_does(page, clinic):
    def slips(number):
        place, digit = random.randrange(len(number)), random.choice("0123456789X")
        head, tail = number[:place], number[place + 1 :]
        return [number, head + digit + tail, head + tail, number + digit, number.lower()]

    def read(number):
        try:
            found = with_resident_id({"national_id": number})
        except Problem as problem:
            return {"fault": str(problem)}
        return {name: found[name] for name in ("birth_date", "sex") if name in found}

    def is_mistyped(label):
        with suppress(Problem):
            return bool(specimen_numbers.check_typing(label))
        return True

    random = Random(1)
    whole = [resident_id(serial) for serial in range(1, 100)] + ["110105491231002", "AB1234567"] * 9
    ids = [each for number in whole for each in slips(number)]
    labels = [each for number in specimen_numbers.issue(50) for each in slips(number)]
    open_page(page, make_staff("nurse", clinic))
    judged = page.evaluate(
        """async ([ids, labels]) => {
            const load = (name) => import(`/static/js/outreach/${name}.js`);
            const [{ read }, { faults }, { site }] =
                await Promise.all(["resident_id", "checks", "status"].map(load));
            const check = (specimen_id) => faults(
                new URLSearchParams({ national_id: "", specimen_id }), site.rules, "", new Set());
            return [
                ids.map((each) => read(each, site.rules)),
                labels.map((each) => "specimen_id" in check(each)),
            ];
        }""",
        [ids, labels],
    )
    assert judged == [list(map(read, ids)), list(map(is_mistyped, labels))]


def test_unsent_entries_are_told_at_signing_out_and_leave_only_when_the_site_has_them(
    page, network, clinic, settings
):
    first, second = make_staff("nurse", clinic), make_staff("nurse", clinic)
    open_page(page, first)
    network.cut()
    page.evaluate(TAKE, [villager(1), villager(2)])
    with page.expect_download() as saved:
        page.click("#save-file")
    expect(page.locator("#withdraw")).to_be_hidden()
    assert len(json.loads(saved.value.path().read_text())["entries"]) == 2

    key, secret_key = SealingKey.objects.get(), settings.SECRET_KEY
    SealingKey.objects.all().delete()
    settings.SECRET_KEY, network.is_up = "another site's", True
    browse_as(page, first)
    page.click("#send-now")
    expect(page.locator("#unreadable")).to_contain_text("TUBE01, TUBE02")
    page.goto("/")
    expect(page.locator("#outreach-unsent")).to_contain_text("unsent on this device: 2")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in/")
    expect(page.locator("#outreach-unsent")).to_contain_text("unsent on this device: 2")
    assert "still unsent: 2" in asked[0]

    key.save()
    settings.SECRET_KEY, first.is_active = secret_key, False
    first.save()
    browse_as(page, second)
    with page.expect_response(lambda answer: answer.request.method == "POST"):
        page.goto(reverse("outreach_file"))
    expect(page.locator("#outreach-unsent")).to_be_hidden()
    page.set_input_files("[name=file]", saved.value.path())
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".facts dd")).to_have_text(["0", "2", "0"])
    assert (Screening.objects.count(), WaitingRow.objects.count()) == (0, 2)


def test_the_kept_page_follows_the_site(page, network, clinic):
    open_page(page, make_staff("nurse", clinic))
    network.cut()
    page.evaluate(TAKE, [villager(1)])
    page.evaluate("caches.open('outreach').then((c) => c.put('/static/old.js', new Response()))")
    clinic.rule, network.is_up = "abc", True
    clinic.save()
    page.reload()
    page.wait_for_function("() => !document.getElementById('with-arrived').hidden")
    while "/static/old.js" in page.evaluate(STORAGE)["urls"]:
        page.wait_for_timeout(50)
    network.cut()
    page.goto("/outreach/?language=en")
    expect(page.get_by_label("Specimen ID")).to_be_visible()
    expect(page.get_by_text("Pickled food")).to_have_count(0)
    assert record_of(Screening.objects.get()).screenings[0].inputs["pickled_food"] == "regular"


def test_the_ordinary_form_keeps_what_was_typed_while_the_network_is_down(page, network, clinic):
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/new/")
    network.cut()
    for name, value in villager(1).items():
        box = page.locator(f'[name={name}][value="{value}"]')
        box.check() if box.count() else page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Save and see").click()
    expect(page.locator("#no-network")).to_be_focused()
    assert "Villager" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    network.is_up = True
    page.get_by_role("button", name="Save and see").click()
    page.wait_for_url("**/screenings/**")
    assert Screening.objects.get().patient.name == villager(1)["name"]
