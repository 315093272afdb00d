from dataclasses import replace

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.reports.domain import figures
from gcscreen.reports.presenters.panels import Content, Panel, tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries import drift
from gcscreen.reports.queries.census import Census
from gcscreen.screening.counts.dimensions import MARKER_LIMITS
from scoring.fields import FIELDS
from scoring.rules.study_tables import MEDIANS

_SHOWN = (
    figures.MISSING_RESULTS,
    figures.SAFETY_NOT_ASKED,
    figures.OVERDUE_PATHOLOGY,
    figures.HP_POSITIVE,
)


def content(sheet: Sheet) -> Content:
    names = sheet.each_clinic.names()
    medians, references, warnings = [], [], []
    for marker in MARKER_LIMITS:
        levels = drift.levels(sheet.census, marker)
        programme = drift.usual(levels) or _of_all_clinics(sheet, marker)
        usual, label = programme or MEDIANS[marker], FIELDS[marker].label
        column = [_median(level, usual) for level in levels]
        medians.append(column)
        source = (
            _("%(marker)s %(median)s in the programme")
            if programme
            else _("%(marker)s %(median)s in the study")
        )
        references.append(source % {"marker": label, "median": f"{usual:.3g}"})
        drifted = [
            f"{name.text} ({value.flag})"
            for name, value in zip(names, column, strict=True)
            if value.flag
        ]
        if drifted:
            warning = _(
                "%(marker)s has drifted from its usual level. Check the unit and the kit at: "
                "%(clinics)s."
            )
            warnings.append(warning % {"marker": label, "clinics": ", ".join(drifted)})
    columns: dict[object, list[Value]] = {
        _("Clinic"): names,
        **{each: sheet.each_clinic.values(each) for each in (figures.SCREENINGS, *_SHOWN)},
        **{_heading(marker): column for marker, column in zip(MARKER_LIMITS, medians, strict=True)},
    }
    drift_rule = _(
        "A median is read from counts in doubling bands, so it is approximate. It is flagged when "
        "it is at least %(factor)s times above or below the usual level, and further than chance "
        "explains. The usual level is the median of the clinics' medians, or the study's median "
        "where you can see fewer than three clinics with results."
    ) % {"factor": drift.FACTOR}
    panel = Panel(
        "quality",
        _("Data quality by clinic"),
        list(columns),
        list(zip(*columns.values(), strict=True)),
        [drift_rule],
        _("Usual medians: %(medians)s.") % {"medians": "; ".join(references)},
        is_wide=True,
        is_by_place=True,
    )
    return Content([tile(sheet, each) for each in _SHOWN], [panel], warnings)


def _of_all_clinics(sheet: Sheet, marker: str) -> float | None:
    everywhere = replace(
        sheet.census.selection, clinics=sheet.actor.clinics(Can.REPORT), locality=""
    )
    return drift.usual(drift.levels(Census(everywhere), marker))


def _heading(marker: str) -> str:
    field = FIELDS[marker]
    return _("Median %(marker)s, %(unit)s") % {
        "marker": field.label,
        "unit": field.kind.unit,
    }


def _median(level: drift.Level | None, usual: float) -> Value:
    if level is None:
        return Value(
            "–",
            reason=_("A median needs at least %(count)d results.") % {"count": drift.LEAST_RESULTS},
        )
    flag = f"×{level.median / usual:.2g}" if level.has_drifted_from(usual) else ""
    return Value(f"{level.median:.3g}", level.median, flag=flag)
