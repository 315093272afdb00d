from tests.access.rules import ADMINISTRATOR, MANAGERS, SEE_PATIENTS, Rule

URLS = {
    "choose_clinic": Rule(SEE_PATIENTS),
    "clinics": Rule(MANAGERS),
    "new_clinic": Rule((ADMINISTRATOR,)),
    "choose_rule": Rule((ADMINISTRATOR,), lambda world: [world.clinic.pk]),
    "clinic_features": Rule(MANAGERS, lambda world: [world.clinic.pk], is_owned=True),
    "regions": Rule((ADMINISTRATOR,)),
    "edit_region": Rule((ADMINISTRATOR,), lambda world: [world.clinic.region_id]),
    "targets": Rule((ADMINISTRATOR,)),
    "edit_clinic": Rule(MANAGERS, lambda world: [world.clinic.pk], is_owned=True),
}
