from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures
from gcscreen.reports.forms import CapacityForm
from gcscreen.reports.presenters import charts, values
from gcscreen.reports.presenters.dashboards import other_rules
from gcscreen.reports.presenters.panels import Content, Panel, Tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.performance import published, scored
from scoring.development.charts import marker_line, titled
from scoring.evaluation import Plan, Programme, plan_capacity
from scoring.rules.cai import MEDIUM_FROM
from scoring.rules.study import DERIVATION


def content(sheet: Sheet) -> Content:
    form = CapacityForm.asked(sheet.asked)
    if not form.is_valid():
        return Content(form=form)
    given = {name: value or 0 for name, value in form.cleaned_data.items()}
    people = scored(sheet.census) if given.pop("source") == "local" else published(DERIVATION)
    programme = Programme(**given)
    plans = plan_capacity(people.counts, people.numbers("score"), programme)
    if not plans:
        return Content(
            form=form,
            warnings=[
                _("No screening here has an exact score yet. Use the study's counts."),
                *other_rules.left_out(sheet),
            ],
        )
    return Content(
        _tiles(sheet, plans), [_panel(sheet, plans, programme)], other_rules.left_out(sheet), form
    )


def _tiles(sheet: Sheet, plans: list[Plan]) -> list[Tile]:
    fitting = next((plan for plan in plans if plan.fits), None)
    if fitting is None:
        return []
    return [Tile(figures.CUT_OFF, values.number(fitting.cut_off))]


def _panel(sheet: Sheet, plans: list[Plan], programme: Programme) -> Panel:
    rows = [
        (
            Value(
                f"{plan.cut_off:.0f}",
                plan.cut_off,
                is_heading=plan.cut_off == MEDIUM_FROM,
                flag=_("The rule") if plan.cut_off == MEDIUM_FROM else "",
            ),
            values.number(plan.gastroscopies),
            Value(_("Yes") if plan.fits else _("No")),
            sheet.figure(plan.cancers_found, "per_thousand"),
            sheet.figure(plan.cancers_missed, "per_thousand"),
            *(
                sheet.figure(cost, "inverse") if plan.cost else Value("–")
                for cost in (plan.cost, plan.cost_per_cancer)
            ),
        )
        for plan in plans
    ]
    needed, found = (charts.numbers([each[place] for each in rows]) for place in (1, 3))
    curve = charts.line(_("Cancers found"), needed, found).update(
        mode="lines+markers+text",
        # The cut-offs at either end crowd together.
        text=[
            f"{plan.cut_off:.0f}" * (0.02 < plan.gastroscopies / programme.people < 0.95)
            for plan in plans
        ],
        textposition="top left",
        cliponaxis=False,
        hovertext=[each[0].text for each in rows],
        hovertemplate="≥ %{hovertext}: %{x:,.0f} → %{y:,.1f}<extra></extra>",
    )
    return Panel(
        "plans",
        _("Each cut-off"),
        [
            _("Scope from a score of"),
            _("Gastroscopies needed"),
            _("Fits your slots"),
            _("Cancers found"),
            _("Cancers missed"),
            _("Total cost"),
            _("Cost per cancer found"),
        ],
        rows,
        [
            _(
                "The chosen counts, scaled to the number of people to screen. It assumes that "
                "everyone referred attends, and leaves out alarm symptoms and surveillance."
            ),
            _(
                "Local cancers are corrected for who was scoped. Total cost is every screening and "
                "every gastroscopy."
            ),
        ],
        _("Each point is a cut-off. The dashed line is your slots."),
        charts.figure(
            [curve],
            titled(_("Gastroscopies needed"), **charts.WHOLE),
            titled(_("Cancers found"), **charts.WHOLE),
            shapes=[marker_line(min(programme.slots, programme.people))],
        ),
        is_wide=True,
    )
