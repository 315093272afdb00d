"""Why a figure is not shown."""

from django.utils.translation import gettext as _

from gcscreen.reports.census import HIDDEN
from scoring.development import wording
from scoring.evaluation import Reason, Withheld
from scoring.options import TIERS


def why_withheld(withheld: Withheld, is_rounded: bool) -> str:
    if withheld == HIDDEN:
        return _("Not estimated, because it rests on small counts that are rounded or hidden.")
    if withheld.reason == Reason.TOO_FEW_VERIFIED and is_rounded:
        return _(
            "“%(tier)s” has too few cancers among the scoped to estimate from rounded counts."
        ) % {"tier": TIERS[str(withheld.tier)]}
    if withheld.reason == Reason.NO_CASES:
        return _("No cancer has been found among these people.")
    if withheld.reason == Reason.NO_DENOMINATOR:
        return _("Nobody counts towards this figure yet.")
    return wording.why_withheld(withheld)
