from datetime import time

from gcscreen.appointments.models import Session
from tests.access.followup import EVERY_FIRST_ID
from tests.access.rules import BEDSIDE, MANAGERS, Rule, about_a_screening
from tests.people import follow


def about_the_unit(roles, more=lambda world: [], post=None):
    return Rule(roles, lambda world: [world.clinic.pk, *more(world)], is_owned=True, post=post)


def a_session(world):
    evening = {"weekday": 0, "start": time(20), "end": time(21)}
    return [Session.objects.get_or_create(unit=world.clinic, **evening)[0].pk]


def a_booked_day(world):
    day = "2026-04-10"
    follow(world.screening, ("referral", {"on": day, "status": "booked", "appointment": day}))
    return [day]


URLS = {
    "diary": Rule(BEDSIDE),
    "unbook": about_a_screening(BEDSIDE),
    "book_together": Rule(BEDSIDE, post=EVERY_FIRST_ID),
    **dict.fromkeys(("unit_diary", "close_diary", "rebook"), about_the_unit(BEDSIDE)),
    **dict.fromkeys(("set_up_diary", "new_session"), about_the_unit(MANAGERS)),
    "session": about_the_unit(MANAGERS, a_session),
    "day_list": about_the_unit(BEDSIDE, a_booked_day),
    "open_diary": about_the_unit(BEDSIDE, lambda world: [1], post={}),
    "attendance": about_the_unit(
        BEDSIDE, lambda world: [*a_booked_day(world), world.screening.pk], {"status": "attended"}
    ),
}
