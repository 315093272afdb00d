"""A synthetic programme that uses every feature. Its register has a person for each screening."""

import tempfile
from collections.abc import Iterator
from datetime import time
from pathlib import Path
from random import Random

from tests.operations.whole.sites import Site

CLINICS = 115
LOCALITIES = 40
SCREENED_ON_REGISTER = 0.25


def made_in(folder: Path, size: int) -> Site:
    """It is made only if the folder does not have it from an earlier run."""
    site = Site(folder / f"site-{size}")
    if not (site.folder / "housekeeping").exists():
        site.run("migrate")
        site.call("benchmarks.programme.fill", size)
    return site


def fill(size: int) -> None:
    """Runs on the site."""
    from django.test import override_settings

    from gcscreen.appointments.models import Session
    from gcscreen.clinics.models import Clinic
    from gcscreen.demo.programme import populate
    from gcscreen.operations.services.housekeeping import do_if_due

    populate(size, CLINICS)
    for unit in Clinic.objects.filter(has_endoscopy=True, keeps_diary=False):
        for weekday in range(5):
            Session.objects.create(unit=unit, weekday=weekday, start=time(8), end=time(12), rooms=2)
    Clinic.objects.filter(has_endoscopy=True).update(keeps_diary=True)
    Clinic.objects.update(tracks_specimens=True, sends_texts=True)
    for clinic in Clinic.objects.all():
        _fill_register(clinic)
    # As `serve` does daily. It gives the query planner its statistics.
    with tempfile.TemporaryDirectory() as name, override_settings(BACKUP_DIR=Path(name)):
        do_if_due()


def _fill_register(clinic) -> None:
    from gcscreen.clinics.access import Actor
    from gcscreen.register.services import lists
    from gcscreen.register.services.placing import Placing

    placing = Placing(clinic.today())
    for number, person in enumerate(_people(clinic), 1):
        placing.add(number, clinic.pk, person)
    placing.settle()
    lists.store(Actor.of(None), placing, "villages (synthetic).xlsx")


def _people(clinic) -> Iterator[dict[str, str]]:
    from gcscreen.demo.people import draw
    from gcscreen.patients.models import Patient

    random, details = Random(clinic.code), ("name", "sex", "birth_date", "phone")
    for person in Patient.objects.filter(clinic=clinic).values(*details):
        if random.random() > SCREENED_ON_REGISTER:
            person = draw(random, clinic.today(), in_pinyin=False)[0]
        place = {"locality": f"Village {random.randrange(LOCALITIES)}"}
        yield {name: str(person[name]) for name in details if person[name]} | place
