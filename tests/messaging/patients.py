"""Patients who are due a text on 14 April 2026. No number that begins with 100 is a mobile."""

from gcscreen.messaging.queries.due import Outbox
from tests.people import follow, screen

TODAY = "2026-04-14"
REFER = ("decision", {"on": "2026-04-01", "refer": True})


def phone(number):
    return f"100{number:08}"


def patient(clinic, number=1, **values):
    return screen(clinic, **{"patient_id": f"P{number}", "phone": phone(number)} | values)


def booking(day="2026-04-20", time="09:30:00", **more):
    return "referral", {"on": TODAY, "status": "booked", "appointment": day, "time": time} | more


def booked(clinic, number=1, day="2026-04-20", **values):
    screening = patient(clinic, number, **{"g17": "9"} | values)
    follow(screening, REFER, booking(day))
    return screening


def decided(clinic, number=1, on=TODAY, refer=False, **values):
    screening = patient(clinic, number, **values)
    follow(screening, ("decision", {"on": on, "refer": refer, "must_be_told": True}))
    return screening


def missed(clinic, number=1, day="2026-04-13"):
    screening = booked(clinic, number, day)
    follow(screening, ("referral", {"on": TODAY, "status": "missed"}))
    return screening


def recalled(clinic, number=1, due=TODAY, action="screening", **values):
    screening = patient(clinic, number, screening_date="2023-03-31", **values)
    follow(screening, ("plan", {"on": "2023-04-01", "action": action, "due": due}))
    return screening


def due(clinic):
    """Each (topic, number) in the outbox."""
    clinic.refresh_from_db()
    found = (each.message for each in Outbox(clinic).due())
    return [(each.topic.value, each.number.removeprefix("+86")) for each in found]


def texts(clinic):
    return [each.message.text for each in Outbox(clinic).due()]
