"""A small synthetic site with every kind of record, and a reading of it. For `Site.call`."""

import json
from collections import Counter
from pathlib import Path

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from gcscreen.accounts.models import AccessChange, App, Draft, RateCount
from gcscreen.accounts.services import second_factor
from gcscreen.api import keys
from gcscreen.appointments.models import Policy
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic, RecallInterval, Staff
from gcscreen.demo.programme import populate
from gcscreen.exchange.imports.services import store_records
from gcscreen.exchange.imports.undo import undo_import
from gcscreen.exchange.models import Habit, Import
from gcscreen.followup.models import Wording
from gcscreen.laboratory.models import LabCode
from gcscreen.laboratory.tubes.services import reserve_labels
from gcscreen.operations.services.backups import restore
from gcscreen.outreach.models import PaperQuestions, Receipt
from gcscreen.outreach.services.keys import site_key
from gcscreen.register.models import Upload
from gcscreen.research.models import Fit, LocalModel
from gcscreen.screening.counts import rebuild
from gcscreen.screening.models import Entry, Questionnaire, Screening
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity import transfer
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.identity.merge import merge
from scoring.rules.recall import DEFAULT_MONTHS
from tests.jobs.running import run_jobs
from tests.operations.whole.inside import signed_in
from tests.operations.whole.visitor import cohort
from tests.people import BLOOD, SYSTEM, P, follow, record_of, resident_id, screen

MODEL = {
    "name": "Synthetic rule",
    "version": "1",
    "citation": "Invented for this test",
    "question": "cancer_now",
    "kind": "points",
    "terms": [{"input": "sex", "levels": {"female": 0, "male": 1}}],
    "examples": [{"inputs": {"sex": "male"}, "expected": 1}],
}


def make():
    populate(300, clinics=2)
    clinic, manager = Clinic.objects.first(), Staff.objects.get(username="manager")
    Clinic.objects.filter(pk=clinic.pk).update(other_kit="试剂盒", hp_cut_off="1.125")
    _rare_entries(clinic)
    _across_clinics(clinic, Clinic.objects.last())
    reserve_labels(clinic, 2)
    site_key()
    _browser([clinic.pk]).get(reverse("quarters"))
    _browser([clinic.pk]).post(
        reverse("imports"),
        {"file": SimpleUploadedFile("a.csv", cohort(3, [clinic.code])), "clinic": clinic.code},
    )
    run_jobs()
    store_records(SYSTEM, [Change(clinic.pk, BLOOD | {"specimen_id": "NOBODY"})], "A laboratory")
    second_factor.add_app(App(user=manager, name="app", key=second_factor.new_key()))
    second_factor.renew_recovery_codes(manager)
    keys.issue(clinic, "A laboratory", "lab", manager.pk, keys.new_secret())
    Client(HTTP_HOST="localhost").post(reverse("sign_in"), {"username": "x", "password": "wrong"})
    for record in (
        AccessChange(staff=manager, kind="granted", role="manager", clinic=clinic),
        Draft(staff=manager, path="/new/", forms={"": {"name": ["张\t伟\\"]}}, was_sent=True),
        RateCount(key="caller", ends=0, used=1),
        RecallInterval(situation=next(iter(DEFAULT_MONTHS)), months=30),
        Questionnaire(token="spent", clinic=clinic, expires_at=timezone.now(), answers={}),
        LocalModel(name=MODEL["name"], version="1", text=json.dumps(MODEL), uploaded_by=manager),
        Fit(options={}, started_by=manager),
        LabCode(clinic=clinic, code="X1", test="pg1"),
        Habit(clinic=clinic, layout=""),
        Upload(user=manager, clinic=clinic, source="村.csv", content="姓名\n张伟\n".encode()),
        Wording(clinic=clinic, letter="result_sheet", language="zh-hans", text="{name}，您好"),
        Policy(unit=clinic, release_days=1),
        Receipt(digest="0" * 64),
        PaperQuestions(clinic=clinic, names=["smoking"]),
    ):
        record.save()
    rebuild.refresh(Screening.objects.all())
    missing = [label for label, count in _counts().items() if not count]
    assert not missing, f"Make a record of each of these: {missing}"


def load(backup):
    """Exactly as it is. The command would also note the texts that may have gone since."""
    restore(Path(backup))


def _rare_entries(clinic):
    """Those that a few hundred of the demo's stories may lack."""
    first = screen(clinic, patient_id="RARE")
    corrected = P | {"patient_id": "RARE", "phone": "10000000000", "g17": "9", "consent": "yes"}
    store_records(SYSTEM, [Change(clinic.pk, corrected, corrects=True)], "A correction")
    twin = screen(clinic, patient_id="TWIN", screening_date="2025-03-31", finding="gastric_cancer")
    on = {"on": "2026-04-30"}
    follow(
        first,
        ("acknowledgement", on),
        ("interval_cancer", on | {"cancer_stage": "early"}),
        ("treatment", on | {"treatment": "surgery"}),
        ("closure", on | {"reason": "unreachable"}),
    )
    closure = record_of(first).screenings[0].entries[-1].id
    follow(first, ("retraction", {"entry": closure}), ("consent", on | {"given": False}))
    follow(first, ("further_id", {"code": "RARE-2"}))
    merge(SYSTEM, first.patient_id, twin.patient_id, "The same person")
    erase(SYSTEM, screen(clinic, patient_id="ERASED").patient_id)
    store_records(SYSTEM, [Change(clinic.pk, P | {"patient_id": "UNDONE"})], "A mistake")
    undo_import(SYSTEM, Import.objects.first())


def _across_clinics(clinic, other):
    person = {"patient_id": "LINKED", "national_id": resident_id()}
    screen(clinic, **person)
    screen(other, **person, screening_date="2025-03-31")
    manager = Actor.of(Staff.objects.get(username="manager").pk)
    transfer.offer(manager, [screen(clinic, patient_id="MOVING").patient_id], other, "Moved house")


def _browser(clinic_ids):
    client = Client(HTTP_HOST="localhost")
    client.cookies["sessionid"] = signed_in("manager", clinic_ids)
    return client


def _counts():
    models = [model for model in apps.get_models() if model.__module__.startswith("gcscreen")]
    return Counter({model._meta.label: len(model.objects.all()) for model in models})


def read():
    """What must stay true of a stored database, after opening a patient of each kind in it."""
    kinds = Counter(Entry.objects.values_list("kind", flat=True))
    found = {
        "records": _counts(),
        "entries": kinds,
        "recommendations": Counter(Screening.objects.values_list("recommendation", flat=True)),
        "counts_are_right": rebuild.counts_are_right(),
    }
    browser = _browser(Clinic.objects.values_list("pk", flat=True))
    for kind in kinds:
        screening = Screening.objects.filter(patient__entries__kind=kind).first()
        assert browser.get(reverse("screening", args=[screening.pk])).status_code == 200
    for page in ("home", "dashboard", "imports", "waiting"):
        assert browser.get(reverse(page)).status_code == 200
    return found
