from gcscreen.exchange.imports.services import store_records
from gcscreen.exchange.models import Import, State
from gcscreen.screening.models import WaitingRow
from gcscreen.screening.services.changes import Change
from tests.access.rules import CLINICIAN, LAB, MANAGERS, SEE_PATIENTS, Rule
from tests.people import SYSTEM

IMPORTERS = (LAB, *MANAGERS)
EXPORTERS = (CLINICIAN, *MANAGERS)


def batch(world):
    stored = Import.objects.create(source="march.csv", state=State.IMPORTED)
    stored.clinics.add(world.clinic)
    return [stored.pk]


def waiting_row(world):
    values = {"specimen_id": "S1", "name": world.screening.patient.name}
    store_records(SYSTEM, [Change(world.clinic.pk, values | {"g17": "3"})], "A laboratory")
    return [WaitingRow.objects.order_by("id").first().pk]


URLS = {
    "imports": Rule(IMPORTERS),
    "import_template": Rule(IMPORTERS),
    "import": Rule(IMPORTERS, batch, is_owned=True),
    "import_act": Rule(MANAGERS, batch, is_owned=True, post={"action": "undo", "seen": ""}),
    "import_refused": Rule(IMPORTERS, batch, is_owned=True),
    "waiting": Rule(SEE_PATIENTS),
    "waiting_row": Rule(SEE_PATIENTS, waiting_row, is_owned=True),
    "restore_waiting_row": Rule(SEE_PATIENTS, waiting_row, is_owned=True, post={}),
    "export": Rule(EXPORTERS, post={"format": "csv", "identified": "on"}),
    "data_dictionary": Rule(EXPORTERS),
}
