"""What a patient's earlier records say about a later screening."""

from datetime import date

from django.utils.translation import gettext as _

from gcscreen.screening.chart import Case, Chart
from gcscreen.screening.course import Course
from scoring.rules.facts import LIFELONG_EXCLUSIONS, RECENT_GASTROSCOPY_DAYS


def known_history(earlier: list[Case], on: date) -> str:
    """The exclusions that these screenings show on a day, joined by `|`."""
    known: set[str] = set()
    for case in earlier:
        course = Course(case)
        if course.is_in_error:
            continue
        known |= LIFELONG_EXCLUSIONS.intersection(case.inputs.get("exclusions", "").split("|"))
        cancers = [course.cancer_date, *course.dates_of("oesophageal_cancer")]
        if any(found and found <= on for found in cancers):
            known.add("previous_cancer")
        if any(0 < (on - exam.date).days < RECENT_GASTROSCOPY_DAYS for exam in course.exams):
            known.add("recent_gastroscopy")
    return "|".join(sorted(known))


def carry_forward(chart: Chart) -> None:
    """Reassess where earlier records put a screening outside the rule, whatever was answered."""
    chart.cases.sort(key=lambda case: case.date)
    for index, case in enumerate(chart.cases):
        history = known_history(chart.cases[:index], case.date)
        if history != case.inputs.get("known_history", ""):
            inputs = {**case.inputs, "known_history": history}
            known = {name: value for name, value in inputs.items() if value}
            case.assess(known, _("From the patient's earlier records"))
