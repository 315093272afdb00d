from typing import Any

from django import template
from django.utils.translation import gettext as _

from gcscreen.clinics.features import FEATURES
from gcscreen.clinics.forms.targets import COLUMNS
from gcscreen.clinics.models import Clinic, SettingChange
from scoring import options

register = template.Library()


@register.inclusion_tag("clinics/setting_changes.html")
def setting_changes(clinic: Clinic | None) -> dict[str, Any]:
    """The latest first, each with its setting's name and its two values in words."""
    changes = SettingChange.objects.filter(clinic=clinic).select_related("by").order_by("-pk")
    return {
        "title": _("Changes to the rule, features and settings")
        if clinic
        else _("Changes to regions"),
        "changes": [
            (
                change,
                _title(change.setting),
                *(_in_words(change.setting, value) for value in (change.before, change.after)),
            )
            for change in changes
        ],
    }


def _title(setting: str) -> object:
    name, _space, year = setting.partition(" ")
    if year:
        return f"{COLUMNS[name][0]}, {year}"
    if name in FEATURES:
        return FEATURES[name].title
    return _("Rule") if name == "rule" else Clinic._meta.get_field(name).verbose_name  # type: ignore[union-attr]


def _in_words(setting: str, value: Any) -> object:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return options.RULES[value] if setting == "rule" else value or "–"
