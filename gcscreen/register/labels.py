from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from gcscreen.patients.models import Standing

# By the names of `queries.groups`.
GROUPS = {
    "eligible": _("Eligible"),
    "invited": pgettext_lazy("on the register", "Invited"),
    "screened": Standing.SCREENED.label,
    "awaited": _("Has not come"),
    "due": _("Due an invitation"),
    "not_invited": Standing.NOT_INVITED.label,
    "not_come": Standing.INVITED.label,
    "declined": Standing.DECLINED.label,
    "moved": Standing.MOVED.label,
    "died": Standing.DIED.label,
    "other_age": _("Outside the rule's ages"),
}
