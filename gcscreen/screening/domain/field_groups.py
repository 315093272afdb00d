"""The kinds of field, which tell whether a row is a questionnaire, a result or a finding."""

from scoring.fields import Values, names_in
from scoring.rules import blood

DETAILS = frozenset(names_in("patient"))
# What a row may give to say whose it is.
ABOUT_WHO = DETAILS | {"clinic", "screening_date", "age", "age_max"}
ANSWERS = frozenset(names_in("safety", "diet", "lifestyle")) - {"acid_suppressant"}
RESULTS = frozenset((*blood.MARKERS, "placeholders", *names_in("research")))
FINDINGS = frozenset(names_in("finding"))
H_PYLORI = frozenset(names_in("h_pylori"))
# These become entries of their own, and are never scored.
REPORTS = FINDINGS | H_PYLORI


def answers_in(values: Values) -> frozenset[str]:
    """The questionnaire's fields. A warning in a remark on a result makes it no questionnaire."""
    given = ANSWERS.intersection(values)
    if "remark" in values and not (RESULTS | REPORTS).isdisjoint(values):
        warnings = {name for name in ("symptoms", "exclusions") if values.get(name) != "none"}
        return given if given - warnings else frozenset()
    return given
