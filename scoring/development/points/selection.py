"""The univariate screen and backward selection, and the reasons to refuse a fit."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from scoring.development.points.cohort import Cohort
from scoring.development.points.logistic import (
    Logistic,
    SeparationError,
    association_p,
    fit_logistic,
)
from scoring.development.points.variables import Variable
from scoring.development.progress import Progress
from scoring.development.wording import why_withheld
from scoring.evaluation import Counts
from scoring.problems import Problem

MIN_CANCERS = 20
MIN_CANCERS_PER_COEFFICIENT = 5
# A variable known for fewer people would take the rest out of the model with it.
MIN_SHARE_KNOWN = 0.5


@dataclass(frozen=True)
class Selection:
    """`screen` holds each candidate's p, or None if untested; `removed` is in order of removal."""

    screen: dict[Variable, float | None]
    removed: dict[Variable, float]
    cohort: Cohort
    model: Logistic


def select(cohort: Cohort, entry_p: float, removal_p: float, progress: Progress) -> Selection:
    screen = {variable: _univariate_p(cohort, variable) for variable in cohort.variables}
    kept = [variable for variable, p in screen.items() if p is not None and p < entry_p]
    removed: dict[Variable, float] = {}
    entered = len(kept)
    while kept:
        current = cohort.complete_in(kept)
        model = _fit(current)
        p_values = {variable: model.wald_p(current.columns_of(variable)) for variable in kept}
        weakest = max(kept, key=p_values.__getitem__)
        if p_values[weakest] <= removal_p:
            require_cancers(current.counts, MIN_CANCERS_PER_COEFFICIENT * len(current.terms))
            progress(_("Backward selection"), entered, entered)
            return Selection(screen, removed, current, model)
        kept.remove(weakest)
        removed[weakest] = p_values[weakest]
        progress(_("Backward selection"), len(removed), entered)
    raise Problem(_("No variable is associated with cancer in these data."))


def require_cancers(counts: Counts, needed: int = 0) -> None:
    numbers = {"found": counts.cases.sum(), "needed": max(needed, MIN_CANCERS)}
    if numbers["found"] < numbers["needed"]:
        message = _("Too few cancers: there are %(found)d, and this fit needs %(needed)d.")
        raise Problem(message % numbers)
    if not counts.controls.any():
        raise Problem(_("Everyone who was scoped has cancer, so there is no comparison."))
    if withheld := counts.unverified():
        raise Problem(why_withheld(withheld))


def _univariate_p(cohort: Cohort, variable: Variable) -> float | None:
    if len(variable.levels) < 2:
        return None
    known = cohort.complete_in([variable])
    counts = known.counts
    if counts.scoped.sum() < MIN_SHARE_KNOWN * cohort.counts.scoped.sum() or counts.incomparable():
        return None
    return association_p(counts, known.design[:, 1:])


def _fit(cohort: Cohort) -> Logistic:
    require_cancers(cohort.counts)
    for variable in cohort.variables:
        for level, people in enumerate(cohort.by_level(variable).to_numpy()):
            if not people.all():
                message = _(
                    "The fit is separated: %(variable)s %(level)s has %(cases)d cancers and "
                    "%(controls)d people without, so its coefficient is infinite. "
                    "Exclude that variable, or add data."
                )
                where = {"variable": variable.name, "level": variable.label(level)}
                raise Problem(message % {"cases": people[0], "controls": people[1], **where})
    try:
        return fit_logistic(cohort.counts, cohort.design)
    except SeparationError:
        message = _(
            "The fit is separated: together, %(variables)s predict some people's finding without "
            "error. Exclude a variable, or add data."
        )
        names = ", ".join(variable.name for variable in cohort.variables)
        raise Problem(message % {"variables": names}) from None
