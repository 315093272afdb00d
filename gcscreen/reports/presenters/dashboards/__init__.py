"""The dashboards, in the order of their tabs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from gcscreen.reports.presenters.dashboards import capacity, cases, clinics, quality, what_works
from gcscreen.reports.presenters.dashboards.other_rules import only_cai
from gcscreen.reports.presenters.dashboards.overview import page as overview
from gcscreen.reports.presenters.dashboards.research import factors, subgroups, validation
from gcscreen.reports.presenters.panels import Content
from gcscreen.reports.presenters.sheet import Sheet


class Page(NamedTuple):
    url_name: str
    title: Any
    purpose: Any
    content: Callable[[Sheet], Content]
    # Its tab is under Research, not under Dashboard.
    is_research: bool = False


# fmt: off
PAGES = {
    "overview": Page(
        "dashboard", _("Overview"), "", overview.content),
    "clinics": Page(
        "dashboard_clinics", _("Clinics"),
        _("A heading sorts the table. A number opens its people."),
        clinics.content),
    "cases": Page(
        "dashboard_cases", _("Detected cases"),
        _("The cancers and precancerous lesions that gastroscopy found."), cases.content),
    "works": Page(
        "dashboard_works", _("What works"),
        _("Who comes for a gastroscopy after referral, and who does not."), what_works.content),
    "quality": Page(
        "dashboard_quality", _("Data quality"),
        _("What is missing or late at each clinic, and results that suggest a wrong unit or kit."),
        quality.content),
    "validation": Page(
        "dashboard_validation", _("Does the rule work here?"),
        _("The rule on your patients, corrected for who was scoped."),
        validation.content, is_research=True),
    "subgroups": Page(
        "dashboard_subgroups", _("Subgroups and models"),
        _("The rule in each subgroup, and against other published models."),
        only_cai(subgroups.content), is_research=True),
    "factors": Page(
        "dashboard_factors", _("Risk factors"),
        _("How each answer and marker goes with cancer here and in the study."),
        only_cai(factors.content), is_research=True),
    "capacity": Page(
        "dashboard_capacity", _("Capacity planner"),
        _("What each cut-off would ask of your endoscopy service. It never changes the rule."),
        capacity.content),
}
# fmt: on
