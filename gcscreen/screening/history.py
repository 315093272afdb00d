"""What a patient's earlier records say about a later screening."""

from django.utils.translation import gettext as _

from gcscreen.screening.chart import Chart
from gcscreen.screening.course import Course
from gcscreen.screening.pathway import Played
from scoring.rules.facts import LIFELONG_EXCLUSIONS, RECENT_GASTROSCOPY_DAYS


def play(chart: Chart) -> Played:
    return [(case, Course(case)) for case in chart.cases]


def carry_forward(chart: Chart) -> None:
    """Reassess where earlier records put a screening outside the rule, whatever was answered."""
    chart.cases.sort(key=lambda case: case.date)
    for index, case in enumerate(chart.cases):
        known: set[str] = set()
        for earlier in chart.cases[:index]:
            course = Course(earlier)
            if course.closure and course.closure["reason"] == "in_error":
                continue
            known |= LIFELONG_EXCLUSIONS.intersection(
                earlier.inputs.get("exclusions", "").split("|")
            )
            cancers = [course.cancer_date, *course.dates_of("oesophageal_cancer")]
            if any(found and found < case.date for found in cancers):
                known.add("previous_cancer")
            if any(
                0 < (case.date - exam.date).days < RECENT_GASTROSCOPY_DAYS for exam in course.exams
            ):
                known.add("recent_gastroscopy")
        history = "|".join(sorted(known))
        if history != case.inputs.get("known_history", ""):
            inputs = {**case.inputs, "known_history": history}
            case.assess(
                {name: value for name, value in inputs.items() if value},
                _("From the patient's earlier records"),
            )
