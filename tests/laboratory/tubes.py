"""Tubes for tests."""

from datetime import timedelta

from gcscreen.screening.models import Tube
from tests.people import QUESTIONNAIRE, screen

# With them, the person whom `drawn` screens is low and routine.
RESULTS = {"pg1": "100", "pg2": "10", "g17": "1", "hp_igg": "10"}
# The questionnaire alone settles these two.
LOW_ANYWAY = {"sex": "female", "birth_date": "", "age": "45"}
REFERRED_ANYWAY = {"birth_date": "", "age": "72"}


def drawn(clinic, number, days_ago=0, **values):
    """A man of 55, whose referral depends on this tube."""
    day = clinic.today() - timedelta(days_ago)
    visit = {"screening_date": str(day), "birth_date": f"{day.year - 55}-01-01"}
    tube = {"specimen_id": number, "fasting": "yes", "g17_delayed": "no"}
    given = QUESTIONNAIRE | visit | tube | {"patient_id": f"P{number}"} | values
    return screen(clinic, {name: value for name, value in given.items() if value})


def status_of(*numbers):
    return [Tube.objects.get(number=number).status for number in numbers]


def ids_of(*numbers):
    return [Tube.objects.get(number=number).pk for number in numbers]
