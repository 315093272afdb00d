from datetime import timedelta

import lxml.html
import pytest
from django.conf import settings
from django.urls import reverse

from gcscreen.clinics.models import Membership
from gcscreen.laboratory.grid.forms import MOST_ROWS
from gcscreen.laboratory.tubes import services
from gcscreen.screening.models import Screening
from tests.laboratory.tubes import RESULTS, drawn, ids_of, status_of
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, record_of, screen


@pytest.fixture
def key_in(sign_in, clinic):
    lab, today = sign_in("lab"), str(clinic.today())
    born = f"{clinic.today().year - 55}-01-01"
    for code in ("001", "002"):
        screen(
            clinic,
            QUESTIONNAIRE,
            patient_id=code,
            specimen_id=f"S{code}",
            screening_date=today,
            birth_date=born,
        )

    def key_in(*rows, **for_the_run):
        cells = {
            f"form-{at}-{name}": value for at, row in enumerate(rows) for name, value in row.items()
        }
        return lab.post(
            reverse("lab_run"),
            cells | for_the_run | {"form-TOTAL_FORMS": 16, "form-INITIAL_FORMS": 0},
        )

    return key_in


def scores():
    return list(Screening.objects.order_by("id").values_list("score_min", "score_max"))


def test_a_run_is_saved_by_patient_or_specimen_id(key_in):
    assert (
        key_in(
            BLOOD | {"identifier": "001"}, {}, BLOOD | {"identifier": "S002", "g17": ">30"}
        ).status_code
        == 302
    )
    assert scores() == [(11, 11), (12, 12)]


@pytest.mark.parametrize(
    "fault",
    [{"identifier": "003"}, {"identifier": "001", "g17": "1"}, {"fasting": ""}, {"pg1": "900"}],
)
def test_one_bad_row_saves_none_and_keeps_the_typing(key_in, fault):
    response = key_in(BLOOD | {"identifier": "001"}, BLOOD | {"identifier": "002"} | fault)
    assert "Row 2" in response.text
    assert 'name="form-0-g17" value="3.0"' in response.text
    assert scores() == [(8, 16), (8, 16)]


def test_one_tick_answers_for_the_rows_that_say_nothing_else(key_in):
    results = BLOOD | {"fasting": "", "g17_delayed": ""}
    key_in(
        results | {"identifier": "001"},
        results | {"identifier": "002", "fasting": "no"},
        rest_were_sound="on",
    )
    assert scores() == [(11, 11), (8, 12)]


@pytest.mark.parametrize(
    ("word", "titre"),
    [("阳性", "60"), ("Negative", "5"), ("+", "60"), ("-", "5"), ("－", "5"), ("阴性(-)", "5")],
)
def test_the_antibody_can_be_a_word(key_in, word, titre):
    key_in(
        BLOOD | {"identifier": "001", "hp_igg": word},
        BLOOD | {"identifier": "s002", "hp_igg": titre},
    )
    by_word, by_titre = scores()
    assert by_word == by_titre and by_word[0] == by_word[1]


def test_an_antibody_that_cannot_be_read_is_shown_and_not_dropped(key_in):
    response = key_in(BLOOD | {"identifier": "001", "hp_igg": "maybe"})
    assert 'name="form-0-hp_igg" value="maybe"' in response.text and "Row 1" in response.text
    assert scores() == [(8, 16), (8, 16)]


def test_of_two_recent_screenings_the_one_that_awaits_blood_gets_it(key_in, clinic):
    for days, blood in ((60, BLOOD | {"g17": "1"}), (10, {})):
        day = str(clinic.today() - timedelta(days))
        screen(clinic, QUESTIONNAIRE | blood, patient_id="Ab3", screening_date=day)
    assert key_in(BLOOD | {"identifier": "aB3"}).status_code == 302
    patient = record_of(Screening.objects.latest("id"))
    assert [each.inputs["g17"] for each in patient.screenings] == ["1", "3.0"]


def test_an_id_that_is_also_another_patients_specimen_is_not_guessed(key_in, clinic):
    screen(
        clinic,
        QUESTIONNAIRE,
        patient_id="003",
        specimen_id="001",
        screening_date=str(clinic.today()),
    )
    assert "More than one screening" in key_in(BLOOD | {"identifier": "001"}).text


def test_the_run_says_how_many_need_another_sample(key_in):
    response = key_in(BLOOD | {"identifier": "001", "fasting": "no"}, BLOOD | {"identifier": "002"})
    assert "Repeat blood list: 1." in response.client.get(response.url).text


def inputs_of(number):
    return record_of(Screening.objects.get(patient__code=f"P{number}")).screenings[0].inputs


def test_a_laboratory_keys_one_run_for_its_own_clinics(key_in, client, other_clinic):
    drawn(other_clinic, "B1")
    row = RESULTS | {"identifier": "B1"}
    assert "No single screening" in key_in(row).text
    Membership.objects.create(staff=client.staff, clinic=other_clinic, role="lab")
    assert key_in(row, BLOOD | {"identifier": "S001"}).status_code == 302
    assert status_of("B1", "S001") == ["reported", "reported"]


def test_the_runs_tick_never_overrules_what_was_said_at_the_draw(key_in, clinic):
    drawn(clinic, "A1", fasting="no", name="Li Na")
    response = key_in(RESULTS | {"identifier": "A1"}, rest_were_sound="on")
    assert inputs_of("A1")["fasting"] == "no"
    assert "Li Na" in response.client.get(response.url).text


def test_a_repeat_after_a_pause_replaces_the_results_only_when_it_says_so(key_in, clinic):
    drawn(clinic, "A1", acid_suppressant="yes", **RESULTS)
    row = BLOOD | {"identifier": "PA1", "pg1": "80", "g17": "9", "acid_suppressant": ""}
    assert "tick Repeat sample" in key_in(row).text
    assert "Answer this for the new sample" in key_in(row | {"is_repeat": "on"}).text
    assert key_in(row | {"is_repeat": "on", "acid_suppressant": "no"}).status_code == 302
    assert Screening.objects.get(patient__code="PA1").recommendation == "refer"


def test_a_first_sample_can_follow_a_pause(key_in, clinic):
    drawn(clinic, "", patient_id="PA1", acid_suppressant="yes")
    key_in(RESULTS | {"identifier": "PA1", "acid_suppressant": "no"})
    assert Screening.objects.get(patient__code="PA1").recommendation == "no_referral"


def test_a_rejected_tube_takes_no_results_and_its_successor_does(key_in, clinic):
    screening = drawn(clinic, "A1")
    services.reject(SYSTEM, ids_of("A1"), "haemolysed")
    for row in ({"identifier": "PA1"}, {"identifier": "A1", "is_repeat": "on"}):
        assert "rejected or given up" in key_in(BLOOD | row).text
    number = services.draw(SYSTEM, screening.pk, {"fasting": "yes", "g17_delayed": "no"})
    assert key_in(RESULTS | {"identifier": number}).status_code == 302
    assert status_of("A1", number) == ["rejected", "reported"]


def as_filled(response):
    """What the browser would send back."""
    form = lxml.html.fromstring(response.text).get_element_by_id("main-form")
    return {name: value for name, value in form.form_values() if "__prefix__" not in name}


def paste(client, text, **more):
    blank = as_filled(client.get(reverse("lab_run")))
    return client.post(reverse("lab_run"), blank | more | {"pasted": text, "rest_were_sound": "on"})


@pytest.mark.parametrize(
    "text",
    [
        "S001\t100\t10\t3.0\t-\r\nS002\t100\t10\t>30\t60\r\n",
        "G-17\t标本号\tPGII\tPGI\tPGR\tHp抗体\n3.0\tS001\t10\t100\t10\t阴性\n>30\tS002\t10\t100\t10\t60",
        "specimen_id\tpg1\tpg2\tg17 (pg/mL)\thp_igg\nS001\t100\t10\t6\t5\nS002\t100\t10\t70\t60",
    ],
)
def test_pasted_rows_are_shown_with_their_names_and_then_saved(key_in, client, text):
    filled = paste(client, text)
    assert filled.text.count("Zhang Wei") == 2 and scores() == [(8, 16), (8, 16)]
    assert client.post(reverse("lab_run"), as_filled(filled)).status_code == 302
    assert scores() == [(11, 11), (13, 13)]


def test_results_can_be_pasted_beside_scanned_ids(key_in, client):
    scanned = as_filled(paste(client, "S002\nS001\n"))
    pasted = {"pasted": "100\t10\t>30\t60\n100\t10\t3\t5", "paste_at": "form-0-pg1"}
    client.post(reverse("lab_run"), as_filled(client.post(reverse("lab_run"), scanned | pasted)))
    assert scores() == [(11, 11), (13, 13)]


def test_a_pasted_name_must_be_the_patients(key_in, client):
    filled = paste(client, "specimen_id\tname\tpg1\nS001\tLi Na\t100")
    assert "Is it the same person" in client.post(reverse("lab_run"), as_filled(filled)).text


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("S001\t100\t10\t10\t3\t60", "is no answer to"),
        ("S001" + "\tno" * 9, "more columns"),
        ("specimen_id\tsymptoms\nS001\tmelaena", "Import the file"),
        ("S\n" * 2001, "at most 2,000 rows"),
    ],
    ids=["shifted", "wide", "symptom", "long"],
)
def test_a_paste_that_does_not_fit_fills_nothing_and_is_kept(key_in, client, text, why):
    response = paste(client, text)
    assert why in response.text and as_filled(response)["pasted"].split() == text.split()
    assert not as_filled(response).get("form-0-identifier")


def test_the_longest_run_is_within_the_limit_on_fields(key_in, client):
    cells = [
        name.removeprefix("form-0-") for name in as_filled(paste(client, "S001")) if "-0-" in name
    ]
    cells += ["acid_suppressant", "is_repeat", "more", "confirm_values"]
    assert len(cells) * MOST_ROWS + 10 < settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
