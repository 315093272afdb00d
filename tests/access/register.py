from gcscreen.register.models import Invitation, RegisterList, Way
from tests.access.rules import ADMINISTRATOR, BEDSIDE, LAB, MANAGERS, SEE_PATIENTS, Rule
from tests.register.lists import enrol

IMPORTERS = (LAB, *MANAGERS)


def person(world):
    return [enrol(world.clinic, name="Ouyang Xiu", locality="East", age=60).pk]


def someone_listed(world):
    person(world)
    return []


def invitation(world):
    (id,) = person(world)
    return [id, Invitation.objects.create(person_id=id, on="2026-03-01", way=Way.CALL).pk]


def a_list(world):
    person(world)
    return [RegisterList.objects.first().pk]


URLS = {
    "find_person": Rule(BEDSIDE, someone_listed, post={"name": "Ouyang Xiu"}),
    "register": Rule(SEE_PATIENTS, someone_listed),
    "register_people": Rule(SEE_PATIENTS, someone_listed),
    "invited_in_person": Rule(BEDSIDE, post={}),
    "invited_by_phone": Rule(BEDSIDE, post={}),
    "register_person": Rule(SEE_PATIENTS, person, is_owned=True),
    "screen_from_register": Rule(BEDSIDE, person, is_owned=True),
    "mark_on_register": Rule(BEDSIDE, person, is_owned=True),
    "correct_on_register": Rule(BEDSIDE, person, is_owned=True),
    "remove_from_register": Rule(MANAGERS, person, is_owned=True),
    "erase_from_register": Rule((ADMINISTRATOR,), person, is_owned=True),
    "take_back_invitation": Rule(BEDSIDE, invitation, is_owned=True, post={}),
    "register_lists": Rule(IMPORTERS, someone_listed),
    "register_set_up": Rule(IMPORTERS, lambda world: [world.clinic.pk], is_owned=True),
    "remove_list": Rule(IMPORTERS, a_list, is_owned=True),
    # Only whoever sent a file can see it: anyone else's is a 404, and acting on it does nothing.
    "register_upload": Rule(IMPORTERS, lambda world: [0], post={"action": "discard"}),
}
