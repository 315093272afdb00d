from collections.abc import Mapping

from django.utils.translation import gettext as _


def summary(counts: Mapping[str, int]) -> list[str]:
    lines = {
        "new": _("New people: %(count)d."),
        "changed": _("Updated: %(count)d."),
        "unchanged": _("On the register already: %(count)d."),
        "erased": _("Rows left out because the person's details were erased: %(count)d."),
        "refused": _("Bad rows: %(count)d."),
    }
    return [
        line % {"count": counts.get(name, 0)}
        for name, line in lines.items()
        if counts.get(name) or name == "new"
    ]


def removal(counts: Mapping[str, int]) -> str:
    message = _("People removed: %(removed)d. Kept because staff had marked them: %(kept)d.")
    return message % {name: counts.get(name, 0) for name in ("removed", "kept")}
