import csv
import io
import json

import openpyxl
import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.urls import reverse

from gcscreen.audit.models import AuditEvent
from gcscreen.clinics.models import Clinic
from gcscreen.demo.programme import populate
from gcscreen.exchange import history_column
from gcscreen.exchange.exports import writers
from gcscreen.exchange.exports.columns import columns
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.field_groups import H_PYLORI
from gcscreen.screening.models import Entry, Screening, Tube
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.storage.table_rows import DETAIL_COLUMNS
from gcscreen.screening.services.submit import submit_one
from scoring.fields import FIELDS
from scoring.problems import Problem
from tests.people import BLOOD, SYSTEM, follow, record_of, screen

NAMES = ["张伟", "Müller", "=1+1", "<r>a&b</r>", "'@x"]


def state():
    """All that lists and reports read, without the IDs that differ from site to site."""
    ids = ("id", "patient", "screening", "clinic", "unit", "person_id", "room")
    details = [f"patient__{column}" for column in DETAIL_COLUMNS.values()]

    def rows(model, *others):
        own = [field.name for field in model._meta.fields if field.name not in ids]
        return sorted(model.objects.values(*details, "clinic__code", *others, *own), key=str)

    return rows(Screening, "unit__code") + rows(Tube)


def empty_the_site():
    kept = ("audit", "clinics", "core")
    ours = [app for app in apps.get_app_configs() if app.name.startswith("gcscreen.")]
    with connection.cursor() as cursor:
        for model in (each for app in ours if app.label not in kept for each in app.get_models()):
            cursor.execute(f"DELETE FROM {model._meta.db_table}")
    Clinic.objects.all().delete()


@pytest.fixture
def site(clinic, other_clinic):
    for number, name in enumerate(NAMES):
        screen(clinic, patient_id=f"0012{number}", name=name, phone="+86 138 0000 0000")
    on = {"on": "2026-04-10"}
    follow(
        screen(clinic, patient_id="cancer", g17=">30"),
        ("decision", {"on": "2026-04-01", "refer": True, "unit": other_clinic.pk}),
        ("call", {"on": "2026-04-02", "outcome": "no_answer", "next": "2026-04-03"}),
        ("referral", {"on": "2026-04-03", "status": "booked", "appointment": "2026-04-10"}),
        ("gastroscopy", on | {"seen": ["suspected_cancer"], "biopsies": ["antrum"]}),
        (
            "pathology",
            {"on": "2026-04-15", "exam": on["on"], "vienna": "5", "cancer_stage": "early"},
        ),
        ("treatment", {"on": "2026-05-01", "treatment": "surgery", "cancer_stage": "advanced"}),
    )
    follow(
        screen(clinic, patient_id="interval"), ("interval_cancer", on | {"lauren_type": "mixed"})
    )
    screen(clinic, patient_id="placed", locality="东村", address="吐鲁番路 1 号", specimen_id="T1")
    follow(screen(clinic, patient_id="withdrew"), ("consent", on | {"given": False}))
    follow(screen(clinic, patient_id="changed"), ("decision", on | {"refer": False}))
    screen(clinic, patient_id="changed", g17="9")
    screen(clinic, patient_id="twice", screening_date="2025-10-01", finding="gastric_ulcer")
    screen(clinic, patient_id="twice")
    Clinic.objects.filter(pk=other_clinic.pk).update(hp_cut_off=10, other_kit="Another")
    screen(other_clinic, patient_id="kit", hp_igg="", hp_igg_other="12")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_identified_export_reads_back_without_loss(site, import_file, tmp_path, suffix):
    path, before = tmp_path / f"out.{suffix}", state()
    call_command("export_file", path, "--identified", stderr=io.StringIO())
    assert "Nothing changed" in import_file(path=path, flags=[]).out
    empty_the_site()
    run = import_file(path=path, flags=["--create-clinics"])
    assert (run.failed, "Row" in run.err, state()) == (False, False, before)
    events = record_of(Screening.objects.get(patient__code="cancer")).screenings[0].entries
    assert [each.content.kind() for each in events if each.origin.note == "a note"] == [
        "decision", "call", "referral", "gastroscopy", "pathology", "treatment"
    ]  # fmt: skip
    assert "Nothing changed" in import_file(path=path, flags=[]).out


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_one_patient_with_a_very_long_history_reads_back(clinic, import_file, tmp_path, suffix):
    call = "call", {"on": "2026-04-02", "outcome": "no_answer"}
    follow(screen(clinic), *[call] * 300, note="没人接 =" * 500)
    path, before = tmp_path / f"out.{suffix}", state()
    call_command("export_file", path, "--identified", stderr=io.StringIO())
    empty_the_site()
    run = import_file(path=path, flags=["--create-clinics"])
    assert (run.err, state(), Entry.objects.filter(kind="call").count()) == ("", before, 300)


def test_screenings_with_only_blood_read_back_as_they_were(clinic, import_file, tmp_path):
    for day, gastrin in (("2026-03-01", "3"), ("2026-03-20", "9")):
        values = BLOOD | {"patient_id": "1", "age": "55", "screening_date": day, "g17": gastrin}
        submit_one(SYSTEM, Change(clinic.pk, values, is_whole=True))
    before = state()
    call_command("export_file", tmp_path / "out.csv", "--identified", stderr=io.StringIO())
    empty_the_site()
    import_file(path=tmp_path / "out.csv", flags=["--create-clinics"])
    assert (len(before), state()) == (2, before)


def test_a_resident_id_that_an_earlier_release_let_in_reads_back(clinic, import_file, tmp_path):
    screen(clinic)
    Patient.objects.update(national_id="11010119700615001")
    call_command("export_file", tmp_path / "out.csv", "--identified", stderr=io.StringIO())
    empty_the_site()
    import_file(path=tmp_path / "out.csv", flags=["--create-clinics"])
    assert Patient.objects.get().national_id == "11010119700615001"


def test_a_whole_programme_gives_the_same_report_at_another_site(import_file, tmp_path):
    def report():
        output = io.StringIO()
        call_command("report", stdout=output)
        # The register is a list of its own, which an export of screenings does not hold.
        return json.loads(output.getvalue()) | {"register": None}

    populate(600)
    erase(SYSTEM, Screening.objects.filter(step="to_book").first().patient_id)
    before = state(), report()
    held = {name for row in before[0] for name, value in row.items() if value}
    assert held >= {"patient__locality", "appointment_time", "to_tell", "shipment"}
    call_command("export_file", tmp_path / "out.csv", "--identified", stderr=io.StringIO())
    empty_the_site()
    assert import_file(path=tmp_path / "out.csv", flags=["--create-clinics"]).err == ""
    assert (state(), report()) == before


def test_a_spreadsheet_sees_text_and_no_formula(site, tmp_path):
    call_command("export_file", tmp_path / "out.xlsx", "--identified", stderr=io.StringIO())
    data, guide = openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets
    rows = list(data.iter_rows(min_row=2, max_row=len(NAMES)))
    assert [(row[1].value, row[2].value) for row in rows] == [
        (f"0012{number}", name) for number, name in enumerate(NAMES[:-1])
    ]
    assert "f" not in {cell.data_type for row in rows for cell in row}
    assert [cell.value for cell in guide["A"][1:]] == [cell.value for cell in data[1]]


def download(client, query="", **form):
    response = client.post(f"{reverse('export')}?{query}", {"format": "csv", **form})
    return list(csv.DictReader(io.StringIO(b"".join(response).decode("utf-8-sig"))))


def test_an_export_is_deidentified_and_audited_unless_the_role_allows(site, sign_in):
    rows = download(sign_in("clinician"), identified="on")
    assert {row["clinic"] for row in rows} == {"A"}
    assert not {"history", *(n for n in FIELDS if FIELDS[n].identifying)} & rows[0].keys()
    patients = len({row["pseudonym"] for row in rows})
    assert AuditEvent.objects.filter(action="export").count() == patients == len(rows) - 1
    assert download(sign_in("manager"), identified="on")[2]["name"] == "'=1+1"
    assert AuditEvent.objects.filter(action="export_identified").count() == patients


def test_an_export_holds_what_its_filter_lists(site, sign_in):
    client = sign_in("manager")
    (row,) = download(client, "from=2026-03-31&to=2026-03-31&outcome=cancer")
    assert (row["gastroscopy_date"], row["cancer_stage"]) == ("2026-04-10", "advanced")
    assert not download(client, "from=2026-04-01")
    assert client.get(reverse("export") + "?clinic=B").status_code == 404
    assert client.get(reverse("export") + "?tier=odd").status_code == 400


def test_too_many_rows_for_excel_says_so(site, sign_in, monkeypatch):
    monkeypatch.setattr(writers, "MAX_XLSX_ROWS", 2)
    assert "Choose CSV" in sign_in("manager").post(reverse("export"), {"format": "xlsx"}).text


def test_every_field_is_exported():
    # A screening can have several H. pylori tests, so they travel in `history`.
    assert FIELDS.keys() - H_PYLORI <= columns(identified=True).keys()


@pytest.mark.parametrize(
    "event",
    [
        "{",
        "1",
        "null",
        '{"kind":"erasure","data":{},"note":""}',
        '{"kind":"referral","data":{"on":"2026-04-01","status":"lost"},"note":""}',
        '{"kind":"plan","data":{"on":"2026-04-01","action":"screening"},"note":""}',
        '{"kind":"finding","data":{"on":"soon"},"note":""}',
        '{"kind":"finding","data":{"on":"2026-04-01","finding":"odd"},"note":""}',
    ],
)
def test_a_history_that_was_edited_badly_is_refused(event):
    with pytest.raises(Problem):
        history_column.read(f"[{event}]", int)
