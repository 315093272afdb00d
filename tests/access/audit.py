from tests.access.rules import MANAGERS, Rule

URLS = {
    "clinic_audit": Rule(MANAGERS),
    "patient_audit": Rule(MANAGERS, lambda world: [world.screening.patient_id], is_owned=True),
}
