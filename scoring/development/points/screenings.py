"""A file of screenings as the table that a rule is derived from."""

import pandas as pd
from django.utils.translation import gettext as _

from scoring.development.points.cohort import UNDETERMINED
from scoring.fields import IDENTIFYING, Record
from scoring.problems import Problem
from scoring.reading.files import Reading
from scoring.reading.flags import about_row
from scoring.records import inputs_of
from scoring.rules.assessment import OUTSIDE_THE_RULE, assess

PROBLEMS_SHOWN = 10


def read_screenings(reading: Reading) -> pd.DataFrame:
    """One bad row refuses the file: leaving rows out unseen would bias the rule."""
    reading.require("finding")
    reading.require("age", "birth_date", "national_id")
    screenings, refusals = [], []
    for number, record, problems, _cells in reading:
        try:
            if not problems:
                screenings.append(_with_tier(inputs_of(record)))
        except Problem as problem:
            problems = [reading.describe(problem)]
        if problems:
            refusals.append(about_row(number, problems))
    if refusals:
        summary = _("Rows with a problem: %(count)d.") % {"count": len(refusals)}
        raise Problem("\n".join([summary, *refusals[:PROBLEMS_SHOWN]]))
    if not screenings:
        raise Problem(_("The file has no rows under its header."))
    return pd.DataFrame(screenings)


def _with_tier(inputs: Record) -> Record:
    assessment = assess(inputs)
    is_outside = assessment.recommendation in OUTSIDE_THE_RULE
    tier = "" if is_outside else assessment.tier or UNDETERMINED
    return {name: inputs[name] for name in inputs if name not in IDENTIFYING} | {"tier": tier}
