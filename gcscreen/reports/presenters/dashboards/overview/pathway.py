"""The stages from screening to treatment, and why people stop at each."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having
from gcscreen.reports.presenters.bars import with_bar
from gcscreen.reports.presenters.panels import Panel, heading, row
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import BLANK
from gcscreen.screening.counts.dimensions import DIMENSIONS
from gcscreen.screening.domain import labels
from scoring.options import RECOMMENDATIONS

# A stage, who stopped there, and the reasons.
Loss = tuple[Any, Group, list[tuple[Any, Group]]]


def funnel(sheet: Sheet) -> Panel:
    stages = [
        figures.SCREENINGS,
        figures.REFERRED,
        figures.SCOPED,
        figures.WITH_FINDING,
        figures.DIAGNOSED,
        figures.TREATED,
    ]
    counts = [with_bar(sheet.value(each), sheet.census.count(who.SCREENED)) for each in stages]
    return Panel(
        "funnel",
        _("From screening to treatment"),
        [_("Stage"), figures.SCREENINGS],
        [row(*cells) for cells in zip(stages, counts, strict=True)],
        stages,
    )


def losses(sheet: Sheet) -> Panel:
    return _reasons(sheet, _("Who went no further, and why"), list(_losses()))


def not_scoped(sheet: Sheet) -> Panel:
    stages = [each for each in _losses() if each[0] is figures.NOT_SCOPED]
    return _reasons(sheet, _("Who is being lost, and why"), stages)


def _reasons(sheet: Sheet, title: str, stages: list[Loss]) -> Panel:
    rows = []
    for stage, among, reasons in stages:
        whole = sheet.count(among)
        held = [
            (label, among & each) for label, each in reasons if sheet.census.count(among & each)
        ]
        counts = sorted(
            ((label, sheet.count(group)) for label, group in held),
            key=lambda pair: -(pair[1].number or 0),
        )
        rows.append(heading(stage, whole, BLANK))
        rows += [row(label, count, sheet.share(count, whole)) for label, count in counts]
    return Panel(
        "losses",
        title,
        [_("Reason"), figures.SCREENINGS, _("Share")],
        rows,
        [_("These are today's reasons. Some of these people are still waiting.")],
    )


def _losses() -> Iterator[Loss]:
    by_step = [
        *((labels.REASONS[reason], having(reason=reason)) for reason in DIMENSIONS["reason"][1:]),
        *((label, having(reason="", step=step)) for step, label in labels.STEPS.items()),
    ]
    unreferred = [
        (_("Scored too low"), having(recommendation="no_referral")),
        (RECOMMENDATIONS["incomplete"], having(recommendation="incomplete")),
        (_("Outside the rule"), having(recommendation="clinician_review")),
        (_("A clinician overrode the recommendation"), who.RECOMMENDED),
    ]
    yield _("Not referred"), having(referred="no"), unreferred
    yield figures.NOT_SCOPED, who.NOT_SCOPED, by_step
    yield _("Scoped, with no final finding yet"), having(outcome="pending"), by_step
    yield _("Diagnosed, not treated"), who.DIAGNOSED & having(treated="no"), by_step


def recommendations(sheet: Sheet) -> Panel:
    groups = {label: having(recommendation=code) for code, label in RECOMMENDATIONS.items()}
    shown = figures.SCREENINGS, figures.REFERRED, figures.SCOPED, sheet.uptake
    rates = figures.REFERRAL_RATE, figures.GASTROSCOPIES_AVOIDED
    line = _("%(name)s: %(definition)s")
    said = (line % {"name": each, "definition": sheet.value(each).text} for each in rates)
    return Panel(
        "recommendations",
        _("Recommendations and referrals"),
        [_("Recommendation"), *shown],
        [
            row(label, *(sheet.value(each.within(group))._replace(parts=None) for each in shown))
            for label, group in groups.items()
        ],
        rates,
        " · ".join(said),
    )
