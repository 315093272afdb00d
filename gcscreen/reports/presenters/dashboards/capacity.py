"""The planner: the cut-off that a week's gastroscopy slots allow."""

from math import floor

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures
from gcscreen.reports.forms import CapacityForm
from gcscreen.reports.presenters import charts, values
from gcscreen.reports.presenters.dashboards import other_rules
from gcscreen.reports.presenters.panels import Content, Panel, Row, Tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.performance import published, scored
from gcscreen.reports.queries.workload import WEEKS_A_YEAR, workload
from scoring.development.charts import Chart, marker_line, titled
from scoring.evaluation import Plan, Programme, plan_capacity
from scoring.rules.cai import MEDIUM_FROM
from scoring.rules.study import DERIVATION

_SHOWN = (
    figures.CUT_OFF,
    figures.GASTROSCOPIES_NEEDED,
    figures.CANCERS_FOUND,
    figures.CANCERS_MISSED,
)
# Points of the chart that are closer than this share of its width share a label.
_LABEL_WIDTH = 0.04


def content(sheet: Sheet) -> Content:
    form = CapacityForm.asked(sheet.asked, workload(sheet.clinics))
    if not form.is_valid():
        return Content(form=form)
    given = {name: value or 0 for name, value in form.cleaned_data.items()}
    is_local = given.pop("source") == "local"
    people = scored(sheet.census) if is_local else published(DERIVATION)
    slots, others = given.pop("slots"), given.pop("others")
    programme = Programme(slots=floor((slots - others) * WEEKS_A_YEAR), **given)
    plans = plan_capacity(people.counts, people.numbers("score"), programme)
    warnings = other_rules.left_out(sheet) if is_local else []
    if not plans:
        nothing = _("No screening here has an exact score yet. Use the study's counts.")
        return Content(form=form, warnings=[nothing, *warnings])
    answer = next((plan for plan in plans if plan.fits), None)
    found = {plan: _figures(sheet, plan, others) for plan in plans}
    return Content(
        [Tile(*pair) for pair in zip(_SHOWN, found[answer], strict=True)] if answer else [],
        [_panel(sheet, found, answer, slots, has_costs=any(plan.cost for plan in plans))],
        warnings,
        form,
        answer=_sentences(found, answer, slots),
    )


def _figures(sheet: Sheet, plan: Plan, others: float) -> Row:
    weekly = plan.gastroscopies / WEEKS_A_YEAR + others
    cancers = plan.cancers_found, plan.cancers_missed
    return (
        values.number(plan.cut_off),
        Value(f"{weekly:,.1f}", weekly),
        *(sheet.figure(each, "count") for each in cancers),
    )


def _sentences(found: dict[Plan, Row], answer: Plan | None, slots: int) -> list[str]:
    words = {"slots": f"{slots:,}"}
    if answer is None:
        sentences = [_("With %(slots)s a week, no cut-off fits.") % words]
    else:
        cut_off, _weekly, cancers, missed = found[answer]
        words |= {"score": cut_off.text, "found": cancers.text, "missed": missed.text}
        sentence = (
            _("With %(slots)s a week, scope from %(score)s.")
            if cancers.reason or missed.reason
            else _(
                "With %(slots)s a week, scope from %(score)s: about %(found)s cancers found and "
                "%(missed)s missed a year."
            )
        )
        sentences = [sentence % words]
    rule = next((plan for plan in found if plan.cut_off >= MEDIUM_FROM), None)
    if rule and rule is not answer:
        sentence = _("The rule refers from %(score)d, which needs %(slots)s a week.")
        sentences.append(sentence % {"score": MEDIUM_FROM, "slots": found[rule][1].text})
    return sentences


def _panel(
    sheet: Sheet, found: dict[Plan, Row], answer: Plan | None, slots: int, has_costs: bool
) -> Panel:
    rows = [
        (
            cut_off._replace(
                is_heading=plan is answer, flag=_("The rule") if plan.cut_off == MEDIUM_FROM else ""
            ),
            weekly,
            Value(_("Yes") if plan.fits else _("No")),
            *cancers,
            *(
                sheet.figure(cost, "count")
                for cost in (plan.cost, plan.cost_per_cancer)
                if has_costs
            ),
        )
        for plan, (cut_off, weekly, *cancers) in found.items()
    ]
    costs = [_("Total cost"), _("Cost per cancer found")] if has_costs else []
    return Panel(
        "plans",
        _("Each cut-off"),
        [*_SHOWN[:2], _("Fits your slots"), *_SHOWN[2:], *costs],
        rows,
        [
            _(
                "The chosen counts, scaled to the people screened in a year of %(weeks)d weeks. It "
                "assumes that everyone referred attends."
            )
            % {"weeks": WEEKS_A_YEAR},
            _(
                "Local cancers are corrected for who was scoped. Total cost is a year's "
                "screenings, and the gastroscopies that the cut-off asks for."
            ),
        ],
        _("Each point is a cut-off. The dashed line is your slots."),
        _chart(list(found.values()), found.get(answer) if answer else None, slots),
        is_wide=True,
    )


def _chart(rows: list[Row], answer: Row | None, slots: int) -> Chart | None:
    weekly = [row[1].number or 0 for row in rows]
    labelled: dict[float, str] = {}
    for row in filter(None, (answer, *rows)):
        at = row[1].number or 0
        if all(abs(at - other) > _LABEL_WIDTH * max(weekly) for other in labelled):
            labelled[at] = row[0].text
    curve = charts.line(figures.CANCERS_FOUND, weekly, charts.numbers([row[2] for row in rows]))
    curve.update(
        mode="lines+markers+text",
        marker={"size": [14 if row is answer else 6 for row in rows], "opacity": 1},
        text=[labelled.get(at, "") for at in weekly],
        textposition="top left",
        cliponaxis=False,
        hovertext=[row[0].text for row in rows],
        hovertemplate="≥ %{hovertext}: %{x:,.1f} → %{y:,.0f}<extra></extra>",
    )
    return charts.figure(
        [curve],
        titled(str(figures.GASTROSCOPIES_NEEDED), **charts.WHOLE),
        titled(str(figures.CANCERS_FOUND), **charts.WHOLE),
        shapes=[marker_line(slots)] if slots <= max(weekly) else [],
    )
