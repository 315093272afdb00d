"""The menu. Each person sees only their own work."""

from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can

# Heading: (label, URL name, who sees it) and, for a feature, its switch on the clinic.
MENU: dict[Any, list[tuple[Any, ...]]] = {
    _("Clinic"): [
        (_("Home"), "home", Can.VIEW),
        (_("New screening"), "intake", Can.REGISTER),
        (_("Register"), "register", Can.VIEW, "has_register"),
        (_("Tubes"), "tubes", Can.ENTER_RESULTS, "tracks_specimens"),
        (_("Outreach"), "outreach", Can.REGISTER, "does_outreach"),
        (_("Paper forms"), "paper_forms", Can.REGISTER, "does_outreach"),
        (_("Run of results"), "lab_run", Can.ENTER_RESULTS),
        (_("Unmatched results"), "waiting", Can.ENTER_RESULTS),
        (_("Diary"), "diary", Can.CONTACT, "keeps_diary"),
        (_("Text messages"), "outbox", Can.CONTACT, "sends_texts"),
        (_("Calculator"), "calculator", Can.VIEW),
    ],
    _("Programme"): [
        (_("Dashboard"), "dashboard", Can.READ_QUARTERS),
        (_("Research"), "dashboard_validation", Can.REPORT),
    ],
    _("Data"): [
        (_("Import"), "imports", Can.IMPORT),
        (_("Export"), "export", Can.EXPORT),
    ],
    _("Settings"): [
        (_("Staff"), "staff", Can.MANAGE),
        (_("Clinics"), "clinics", Can.MANAGE),
        (_("Connections"), "api_keys", Can.MANAGE),
        (_("Audit trail"), "clinic_audit", Can.MANAGE),
        (_("Recall intervals"), "recall_intervals", Can.ADMINISTER),
    ],
}
# In a longer menu these groups are folded, and on a tablet so is the whole menu.
SHORT_MENU = 11
SELDOM_USED = (_("Data"), _("Settings"))
# The pages under Research have addresses of their own.
_RESEARCH = ("dashboard_subgroups", "dashboard_factors", "models")
# At a single clinic these are in the menu only while open. Home and Dashboard lead to them.
_FOR_SEVERAL_CLINICS = ("waiting", "dashboard_validation")


def _sees(actor: Actor, action: Can, switch: str = "") -> bool:
    if switch:
        return any(getattr(clinic, switch) for clinic in actor.clinics(action))
    return actor.can_anywhere(action)


def navigation(request: Any) -> dict[str, Any]:
    actor = getattr(request, "actor", None)
    if actor is None or not actor.roles:
        return {"is_demo": settings.DEMO}
    is_research = request.path.startswith(tuple(map(reverse, _RESEARCH)))
    path = reverse("dashboard_validation") if is_research else request.path
    has_other_clinics = len(actor.clinics(Can.VIEW)) > 1
    seldom = () if has_other_clinics else _FOR_SEVERAL_CLINICS
    left_out = [name for name in seldom if not path.startswith(reverse(name))]
    menu = [
        (
            heading,
            [
                {"label": label, "url": reverse(name)}
                for label, name, *needs in links
                if name not in left_out and _sees(actor, *needs)
            ],
        )
        for heading, links in MENU.items()
    ]
    within = [link for _, links in menu for link in links if path.startswith(link["url"])]
    current = max(within, key=lambda link: len(link["url"]), default=None)
    is_at_worklists = request.path == "/" or request.path.startswith("/worklists/")
    if current and (current["url"] != "/" or is_at_worklists):
        current["is_current"] = True
    is_long = sum(len(links) for _, links in menu) > SHORT_MENU
    groups = [
        {
            "heading": heading,
            "links": links,
            "is_folded": is_long
            and heading in SELDOM_USED
            and not any("is_current" in link for link in links),
        }
        for heading, links in menu
        if links
    ]
    return {
        "menu": groups,
        "is_menu_long": is_long,
        "has_other_clinics": has_other_clinics,
        "is_demo": settings.DEMO,
    }
