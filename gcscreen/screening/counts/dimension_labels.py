"""The words for each dimension and its values."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from gcscreen.screening.counts.contact import ATTENDANCE, CONTACTS
from gcscreen.screening.counts.dimensions import DIMENSIONS, MARKER_LIMITS, RANKED, WAIT_DAYS
from gcscreen.screening.domain import labels
from gcscreen.screening.domain.entries.h_pylori import HpStep
from gcscreen.screening.domain.h_pylori import HP_REASONS
from gcscreen.screening.queries.selection import UNKNOWN, Selection
from gcscreen.screening.queries.worklists import WORKLISTS
from scoring import options
from scoring.fields import FIELDS
from scoring.rules import cai
from scoring.wording import TIER_NAMES

Words = Mapping[str, Any]


def words_for(dimension: str) -> tuple[str, dict[str, str]]:
    """A dimension's name, and the label of each of its values."""
    name, words = _own(dimension) or (FIELDS[dimension].label, None)
    return str(name), {
        value: _("Not known")
        if not value
        else FIELDS[dimension].kind.show(value)
        if words is None
        else str(words.get(value, value))
        for value in DIMENSIONS[dimension]
    }


def described(selection: Selection) -> list[tuple[str, str]]:
    """Each of a selection's limits, other than its clinics, as a name and its values."""
    days = {
        _("Screened from"): selection.first,
        _("Screened up to"): selection.last,
        _("Referred on or before"): selection.referred_by,
        _("Waiting since on or before"): selection.waiting_since,
    }
    found = [(name, date_format(day)) for name, day in days.items() if day]
    if locality := selection.locality:
        found.append((_("Locality"), _("Not recorded") if locality == UNKNOWN else locality))
    if selection.worklist:
        found.append((_("Worklist"), str(WORKLISTS[selection.worklist].title)))
    for dimension, values in selection.where.items():
        name, words = words_for(dimension)
        is_any = set(values) == set(words) - {""}
        found.append((name, _("Any") if is_any else ", ".join(words[value] for value in values)))
    return found


def _own(dimension: str) -> tuple[Any, Words] | None:
    if dimension in RANKED:
        model = RANKED[dimension]
        groups = getattr(model.terms[0], "values", {}) if model.kind == "groups" else {}
        return model.name, {str(rank): group for group, rank in dict(groups).items()}
    if dimension in MARKER_LIMITS:
        return FIELDS[dimension].label, _bands(MARKER_LIMITS[dimension])
    make = {
        "age_band": lambda: (_("Age"), _ages()),
        "recommendation": lambda: (_("Recommendation"), options.RECOMMENDATIONS),
        "tier": lambda: (_("Tier"), TIER_NAMES),
        "rule": lambda: (_("Rule"), options.RULES),
        "score": lambda: (_("Exact score"), {}),
        "step": lambda: (_("Status"), labels.STEPS),
        "reason": lambda: (_("Reason"), labels.REASONS),
        "referred": lambda: (_("Referred"), options.YES_NO),
        "outcome": lambda: (_("Outcome"), _outcomes()),
        "interval_cancer": lambda: (_("Interval cancer"), options.YES_NO),
        "caught_early": lambda: (_("Early or high grade"), options.YES_NO),
        "urgent": lambda: (_("Urgent and waiting"), options.YES_NO),
        "hp_step": lambda: (_("H. pylori step"), dict(HpStep.choices)),
        "hp_reason": lambda: (_("Reason for the H. pylori step"), HP_REASONS),
        "contact": lambda: (_("Contact made"), CONTACTS),
        "attendance": lambda: (_("First appointment"), ATTENDANCE),
        "treated": lambda: (_("Treated"), options.YES_NO),
        "gastroscopy_wait": lambda: (_("Days from referral to gastroscopy"), _waits()),
        "pathology_wait": lambda: (_("Days from gastroscopy to pathology"), _waits()),
        "compared": lambda: (
            _("Models with an exact result"),
            {"routine": _("The usual ones"), "all": _("All")},
        ),
        "blood": lambda: (_("Blood results"), _blood()),
        "safety_asked": lambda: (_("Safety questions asked"), options.YES_NO),
        "pg_ratio_points": lambda: _by_points("pg_ratio", "≥ {0}|< {0}", cai.RATIO_CUT_OFF),
        "g17_points": lambda: _by_points("g17", "< {0}|{0}–{1}|> {1}", cai.G17_LOW, cai.G17_HIGH),
    }.get(dimension)
    return make() if make else None


def _by_points(field: str, bands: str, *limits: str) -> tuple[Any, Words]:
    points = DIMENSIONS[f"{field}_points"][1:]
    return FIELDS[field].label, dict(zip(points, bands.format(*limits).split("|"), strict=True))


def _bands(limits: Sequence[float], gap: int = 0) -> Words:
    between = [f"{low + gap:g}–{high:g}" for low, high in pairwise(limits)]
    bands = [f"≤ {limits[0]:g}", *between, f"> {limits[-1]:g}"]
    return {str(index): band for index, band in enumerate(bands)}


def _waits() -> Words:
    return _bands(WAIT_DAYS, gap=1)


def _ages() -> Words:
    bands = {band: band.replace("-", "–") for band in cai.AGE_BANDS}
    return {"younger": f"< {cai.YOUNGEST}", **bands, "older": f"> {cai.OLDEST}"}


def _blood() -> Words:
    return {"none": _("No results"), "part": _("Some results"), "whole": _("All results")}


def _outcomes() -> Words:
    return {
        "not_scoped": _("Not scoped"),
        "pending": _("Scoped, with no final finding yet"),
        "no_cancer": _("No cancer"),
        "known_cancer": _("A cancer already counted"),
        "cancer": options.FINDINGS["gastric_cancer"],
        "high_grade": options.FINDINGS["high_grade_neoplasia"],
        "oesophageal": options.FINDINGS["oesophageal_cancer"],
    }
