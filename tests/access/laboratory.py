from gcscreen.laboratory.tubes import services
from gcscreen.screening.models import Tube
from tests.access.rules import SEE_PATIENTS, Rule, about_a_screening
from tests.people import SYSTEM


def shipment(world):
    services.draw(SYSTEM, world.screening.pk, {"fasting": "yes", "acid_suppressant": "no"})
    tubes = Tube.objects.filter(screening=world.screening)
    return [services.send(SYSTEM, list(tubes.values_list("id", flat=True)))]


def sheet(world):
    return [services.reserve_labels(world.clinic, 2).pk]


URLS = {
    "lab_run": Rule(SEE_PATIENTS),
    "whose_sample": Rule(SEE_PATIENTS, post={"": "ZX90417"}),
    "draw_blood": about_a_screening(SEE_PATIENTS),
    "tubes": Rule(SEE_PATIENTS),
    "scan_tubes": Rule(SEE_PATIENTS),
    "send_tubes": Rule(SEE_PATIENTS, post={"chosen": "1"}),
    "receive_tubes": Rule(SEE_PATIENTS, post={"chosen": "1"}),
    "reject_tubes": Rule(SEE_PATIENTS, post={"chosen": "1"}),
    "give_up_tubes": Rule(SEE_PATIENTS, post={"chosen": "1"}),
    "tube_labels": Rule(SEE_PATIENTS, post={"chosen": "1"}),
    "shipping_list": Rule(SEE_PATIENTS, shipment, is_owned=True),
    "blank_labels": Rule(SEE_PATIENTS),
    "label_sheet": Rule(SEE_PATIENTS, sheet, is_owned=True),
}
