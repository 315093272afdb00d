"""What a page about Cai's study does with the screenings that another rule scored."""

from collections.abc import Callable
from functools import wraps

from django.utils.translation import gettext as _

from gcscreen.reports.domain import who
from gcscreen.reports.presenters.panels import Content
from gcscreen.reports.presenters.sheet import Sheet
from scoring.rules.registry import DEFAULT_RULE


def left_out(sheet: Sheet) -> list[str]:
    if not sheet.other_rules:
        return []
    sentence = _(
        "Comparisons with the study use only the screenings that Cai 2019 scored. Screenings "
        "under another rule: %(count)s."
    )
    return [sentence % {"count": sheet.count(who.UNDER_ANOTHER_RULE).text}]


def only_cai(content: Callable[[Sheet], Content]) -> Callable[[Sheet], Content]:
    @wraps(content)
    def with_notice(sheet: Sheet) -> Content:
        found = content(sheet) if DEFAULT_RULE in sheet.rules else Content()
        return found._replace(warnings=[*left_out(sheet), *found.warnings])

    return with_notice
