"""An outreach day at the first clinic: entries that arrived, and one that waits for a person."""

import time
from random import Random
from urllib.parse import urlencode

from gcscreen.clinics.models import Clinic, Role, Staff
from gcscreen.demo.people import draw
from gcscreen.outreach.domain.sealing import Contents, Opened, Ticket
from gcscreen.outreach.services.receiving import Arrival

PEOPLE = 3


def add_outreach_day(clinic: Clinic) -> None:
    Clinic.objects.filter(pk=clinic.pk).update(does_outreach=True)
    random, nurse, now = Random(19), Staff.objects.get(username=Role.NURSE), time.time()
    ticket = Ticket(nurse.pk, nurse.username, clinic.code, issued=now)
    people = [draw(random, clinic.today(), in_pinyin=True)[0] for _each in range(PEOPLE)]
    # The first person comes to a second table, and is taken again.
    for number, person in enumerate([*people, people[0]]):
        answers = {name: value.split("|") for name, value in person.items()}
        form = urlencode(answers | {"consent": ["yes"]}, doseq=True)
        Arrival(Opened(Contents("", now, form), ticket), nurse, clinic, now, now).settle(
            f"demo {number}"
        )
