"""What a clinic can turn on. Until it does, the feature adds nothing to its menus or forms."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Feature(NamedTuple):
    title: "StrOrPromise"
    purpose: "StrOrPromise"
    # The name of a URL that takes the clinic's ID.
    set_up: str = ""


# By the switch on `Clinic`.
FEATURES = {
    "has_register": Feature(
        _("Register"),
        _("Keep a village's or an employer's list, and see who has not come."),
        "register_set_up",
    ),
    "tracks_specimens": Feature(
        _("Tubes"),
        _("Number and label each tube, and follow it to the laboratory."),
    ),
    "keeps_diary": Feature(
        _("Diary"),
        _("Offer the free places of this clinic's endoscopy unit."),
        "set_up_diary",
    ),
    "sends_texts": Feature(
        _("Text messages"),
        _("Invite and remind people by phone. A text never states a result."),
        "text_settings",
    ),
    "does_outreach": Feature(
        _("Outreach"),
        _("Screen where there is no network, on a device or on paper."),
        "paper_questions",
    ),
    "follows_h_pylori": Feature(
        _("H. pylori follow-up"),
        _(
            "Adds lists to confirm, treat and test for cure. They include patients who were "
            "positive before."
        ),
    ),
}
