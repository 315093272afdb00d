"""The demo's clinics, staff and patients, stored through the ordinary write path."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import chain
from random import Random
from secrets import token_urlsafe

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic, Membership, Region, Role, Staff
from gcscreen.demo import texts
from gcscreen.demo.diary import keep_diaries, not_told_yet
from gcscreen.demo.examples import examples
from gcscreen.demo.h_pylori import h_pylori_story
from gcscreen.demo.outreach import add_outreach_day
from gcscreen.demo.people import draw
from gcscreen.demo.register import VILLAGES, add_register
from gcscreen.demo.returns import submit_return
from gcscreen.demo.stories import Story
from gcscreen.demo.targets import set_targets
from gcscreen.demo.tubes import move_tubes
from gcscreen.screening.services.bulk import Progress, staged
from gcscreen.screening.services.changes import Change
from scoring.forms import not_needed
from scoring.records import inputs_of
from scoring.rules.assessment import assess
from scoring.rules.registry import DEFAULT_RULE

PLACES = (
    "Bamboo Grove", "Cedar Bay", "Crane Lake", "Golden Field", "Jade River", "Lotus Bridge",
    "Maple Ridge", "Orchid Valley", "Pine Harbour", "Plum Hill", "Stone Gate", "Willow Bank",
)  # fmt: skip
REGIONS = ("East", "North", "South", "West")
OTHER_RULES = {"Stone Gate": "li", "Willow Bank": "abc"}
# It refers its patients to the first clinic.
WITHOUT_UNIT = "Plum Hill"
PROGRAMME_DAYS = 730
SEED = 1


def populate(
    screenings: int, clinics: int = len(PLACES), progress: Progress = lambda *_: None
) -> None:
    """Fill an empty database. The staff come last, so their presence means that it is whole."""
    made = [
        Clinic.objects.get_or_create(code=f"D{number + 1:03d}", defaults=_clinic(number))[0]
        for number in range(clinics)
    ]
    random = Random(SEED)
    changes = chain(examples(random, made[0]), _changes(random, made, screenings))
    with staged(Actor.of(None), changes, None, progress) as work, work.publish():
        keep_diaries(made)
        add_register(made[0])
        set_targets(Random(SEED), made)
        move_tubes(made[:2])
        for role in Role:
            staff = Staff.objects.create_user(
                role.value, password=token_urlsafe(), name=f"Demo {role.value}"
            )
            for clinic in _workplaces(role, made):
                Membership.objects.create(staff=staff, clinic=clinic, role=role)
        add_outreach_day(made[0])
        submit_return(made)
    texts.fill_outbox(made[0])


def _workplaces(role: Role, clinics: list[Clinic]) -> Sequence[Clinic | None]:
    if role in (Role.ADMINISTRATOR, Role.REPORTS):
        return [None]
    if role == Role.LAB:
        return clinics[:2]
    with_other_rules = [each for each in clinics[: len(PLACES)] if each.rule != DEFAULT_RULE.code]
    return [*clinics[:2], *with_other_rules] if role == Role.CLINICIAN else clinics[:1]


def _clinic(number: int) -> dict[str, object]:
    lap, place = divmod(number, len(PLACES))
    name = f"{PLACES[place]} {lap + 1}" if lap else PLACES[place]
    return {
        "name": f"{name} (synthetic)",
        "region": _region(number),
        "rule": OTHER_RULES.get(PLACES[place], DEFAULT_RULE.code),
        "follows_h_pylori": number == 0,
        "sends_texts": number % 2 == 0,
        "phone": f"000-555{number:04d}",
        "has_endoscopy": PLACES[place] != WITHOUT_UNIT,
    }


def _region(number: int) -> Region:
    """Two in three of a region's clinics are in a county inside it."""
    lap, place = divmod(number, len(REGIONS))
    region = Region.objects.get_or_create(name=REGIONS[place])[0]
    if lap % 3:
        return Region.objects.get_or_create(name=f"{region} County", parent=region)[0]
    return region


def _changes(random: Random, clinics: list[Clinic], screenings: int) -> Iterator[Change]:
    today = clinics[0].today()
    sizes = [2.5, *(random.uniform(0.4, 1.6) for _ in clinics[1:])]
    # Of people offered a gastroscopy in Chinese programmes, 12% to 44% came.
    books = {clinic.pk: Random(clinic.code).uniform(0.15, 0.45) for clinic in clinics}
    books[clinics[0].pk] = 0.45
    for number, clinic in enumerate(random.choices(clinics, sizes, k=screenings), 1):
        # A growing programme: more were screened lately.
        screened = today - timedelta(int(PROGRAMME_DAYS * random.random() ** 1.25))
        values, blood, has_cancer = draw(random, screened, in_pinyin=number % 3 != 0)
        values |= {"patient_id": f"SYN{number:07d}", "specimen_id": f"S{number:07d}"}
        values["locality"] = VILLAGES[number % 7 % len(VILLAGES)]
        if (today - screened).days > random.randint(0, 8):
            values |= blood
        for name in not_needed(clinic.scoring_rule):
            values.pop(name, None)
        result = assess(clinic.scoring_rule, inputs_of(values))
        recommendation = result.recommendation
        unit = None if clinic.has_endoscopy else clinics[0].pk
        story = Story(
            random, screened + timedelta(2), recommendation, has_cancer, unit, books[clinic.pk]
        )
        is_waiting = recommendation == "incomplete" and (today - screened).days < 90
        entries = () if is_waiting else not_told_yet(story.until(today), today)
        entries = texts.with_contact(Random(number), entries, clinic)
        if clinic.follows_h_pylori and "hp_positive" in result.cautions:
            entries += h_pylori_story(Random(number), screened, today)
        yield Change(clinic.pk, values, entries=entries)
