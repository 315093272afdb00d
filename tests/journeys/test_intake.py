from playwright.sync_api import expect

from gcscreen.screening.services.questionnaires import join_queue
from tests.journeys.browsing import assert_accessible, browse_as
from tests.people import make_staff, resident_id, screen
from tests.register.lists import enrol

FIRST_OPTION, SECOND_OPTION = ["Tab", "Space"], ["Tab", "ArrowRight"]


def test_a_complete_patient_takes_at_most_60_keystrokes(page, clinic):
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/new/")
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.type("Zhang Wei")
    keys = [
        *SECOND_OPTION,  # Male
        "Tab", *f"{clinic.today().year - 65}0101",
        *["Tab"] * 3, *SECOND_OPTION,  # Past the phone, the patient ID and the date, to consent
        *FIRST_OPTION * 3,  # No symptoms, history or acid suppressant
        *SECOND_OPTION, *FIRST_OPTION,  # Pickled food, but not fried
        "Tab", *SECOND_OPTION, *FIRST_OPTION,  # Past family history: fasting, and not delayed
        "Tab", "Tab", "Space",  # Past the specimen ID, to open the results
        "Tab", *"38.6", "Tab", *"10.2", "Tab", *"3.05", "Tab", *"41.5",
    ]  # fmt: skip
    for key in keys:
        page.keyboard.press(key)
    # Table 2: age 6, sex 4, pickled food 2, H. pylori 1, the ratio 3 and gastrin-17 3.
    expect(page.locator(".live .score")).to_have_text("19 / 25")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Refer for gastroscopy, first in the queue.")
    assert 1 + len(keys) + 1 <= 60
    assert_accessible(page)


def test_errors_take_focus_and_a_resident_id_fills_the_form(page, clinic):
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/new/")
    page.get_by_label("National ID").fill("11010519491231002X")
    expect(page.get_by_label("Birth date")).to_have_value("1949-12-31")
    expect(page.get_by_label("Female")).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".error-summary")).to_be_focused()
    assert_accessible(page)
    page.locator(".error-summary").get_by_text("Symptoms").click()
    expect(page.get_by_label("None of these symptoms")).to_be_focused()


def test_the_next_id_leaves_nothing_of_the_last_person(page, clinic):
    enrol(clinic, national_id=resident_id(1), phone="10055501234")
    no_id = enrol(clinic, name="Li Qiang", age=56, locality="Tea Hill")
    screen(clinic, name="Wang Lei", national_id=resident_id(3), exclusions="gastric_resection")
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/new/")

    def scan(number, name, patient_id=None):
        page.get_by_label("National ID").fill(number)
        page.keyboard.press("Enter")
        expect(page.get_by_label("National ID")).not_to_be_focused()
        expect(page.get_by_label("Name")).to_have_value(name)
        if patient_id is not None:
            expect(page.get_by_label("Patient ID")).to_have_value(patient_id)

    scan(resident_id(1), "Zhang Wei")
    scan(resident_id(3), "Wang Lei", "001")
    expect(page.get_by_label("Phone")).to_have_value("")
    expect(page.locator("#found")).to_contain_text("Part of the stomach removed")
    scan(resident_id(2), "", "")
    scan(no_id.number, "Li Qiang", no_id.number)
    # The nurse adds the ID that the register lacks.
    scan(resident_id(4), "Li Qiang", no_id.number)

    join_queue(clinic, {"name": "Zhang Wei", "birth_date": "1970-06-15", "symptoms": "vomiting"})
    scan(resident_id(1), "Zhang Wei")
    page.get_by_role("link", name="Confirm the patient's answers").click()
    expect(page.get_by_label("Persistent vomiting")).to_be_checked()
    expect(page.get_by_label("National ID")).to_have_value(resident_id(1))
    expect(page.get_by_label("Phone")).to_have_value("10055501234")
    assert resident_id(1) not in page.evaluate("JSON.stringify(sessionStorage)")
