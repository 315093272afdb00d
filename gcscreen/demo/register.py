"""The first clinic's register, and a queue of answers from phones. Every share here is invented."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random

from stdnum.cn import ric

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.demo.people import draw
from gcscreen.patients.models import Patient
from gcscreen.register import queries
from gcscreen.register.domain.details import LISTED
from gcscreen.register.models import Way
from gcscreen.register.services import lists, standings
from gcscreen.register.services.placing import Placing
from gcscreen.screening.services import questionnaires
from scoring.fields import Values

VILLAGES = ("East Village", "Mill Lane", "Riverside", "Tea Hill")
MOST_SCREENED, UNSCREENED, IN_THE_QUEUE = 600, 240, 4
# No county has this code, so none of these IDs is anyone's.
_COUNTY = "999999"


def add_register(clinic: Clinic) -> None:
    random, actor, today = Random(17), Actor.of(None), clinic.today()
    patients = Patient.objects.filter(clinic=clinic).order_by("id")
    known = list(patients.values("name", "sex", "birth_date", "phone", "locality")[:MOST_SCREENED])
    villages = sorted({each["locality"] for each in known if each["locality"]}) or VILLAGES
    screened = ({name: str(value) for name, value in each.items() if value} for each in known)
    unscreened = list(_unscreened(random, clinic))
    placing = Placing(today)
    for number, person in enumerate([*screened, *unscreened], 1):
        place = {"locality": random.choice(villages), "address": f"No. {random.randint(1, 200)}"}
        listed = {name: value for name, value in person.items() if name in LISTED}
        placing.add(number, clinic.pk, place | listed)
    lists.store(actor, placing, "villages (synthetic).xlsx")

    awaited = list(queries.awaited([clinic]).order_by("id")[IN_THE_QUEUE:])
    for way, days, people in ((Way.IN_PERSON, 45, awaited[::3]), (Way.LETTER, 10, awaited[1::3])):
        standings.record_invitations(actor, [p.pk for p in people], way, today - timedelta(days))
    for each in awaited[::16]:
        standings.mark(actor, each, random.choice(standings.MARKS))

    questionnaires.make_code(clinic)
    for answers in unscreened[:IN_THE_QUEUE]:
        del answers["screening_date"]
        questionnaires.join_queue(clinic, answers)


def _unscreened(random: Random, clinic: Clinic) -> Iterator[Values]:
    for number in range(UNSCREENED):
        person, _blood, _has_cancer = draw(random, clinic.today(), in_pinyin=number % 3 != 0)
        if number % 10 != 9:
            born, is_male = person["birth_date"].replace("-", ""), person["sex"] == "male"
            digits = f"{_COUNTY}{born}{2 * number + is_male:03}"
            person["national_id"] = digits + ric.calc_check_digit(digits + "0")
        yield person
