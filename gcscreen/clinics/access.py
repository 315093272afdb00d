"""What each role may do, and where."""

from collections.abc import Collection, Iterable
from enum import Enum, auto
from functools import cached_property

from django.utils.translation import gettext as _

from gcscreen.clinics.models import Clinic, Membership, Place, Region, Role
from gcscreen.clinics.regions import Regions
from scoring.problems import Problem


class Can(Enum):
    VIEW = auto()  # Search for patients, and open them and their lists.
    REGISTER = auto()  # Take and correct details and questionnaires.
    ENTER_RESULTS = auto()
    CONTACT = auto()  # Book, call, and close with a reason.
    DECIDE = auto()
    ENTER_FINDINGS = auto()
    IMPORT = auto()
    EXPORT = auto()
    EXPORT_IDENTIFIED = auto()
    REPORT = auto()  # Exact figures under any filter, from which a person can be worked out.
    READ_QUARTERS = auto()  # Fixed, rounded tables.
    MANAGE = auto()  # A clinic's staff, settings, keys, merges and audit trail.
    ADMINISTER = auto()  # The programme's clinics, intervals, models and erasures.


_NURSE = {Can.VIEW, Can.REGISTER, Can.ENTER_RESULTS, Can.CONTACT}
_CLINICIAN = _NURSE | {Can.DECIDE, Can.ENTER_FINDINGS, Can.REPORT, Can.READ_QUARTERS, Can.EXPORT}
ALLOWED: dict[str, set[Can]] = {
    Role.NURSE: _NURSE,
    Role.CLINICIAN: _CLINICIAN,
    Role.LAB: {Can.VIEW, Can.ENTER_RESULTS, Can.IMPORT},
    Role.MANAGER: set(Can) - {Can.DECIDE, Can.ADMINISTER},
    Role.ADMINISTRATOR: set(Can) - {Can.DECIDE},
    Role.REPORTS: {Can.READ_QUARTERS},
}


class Actor:
    """Whoever is acting: a member of staff, a key or the command line. Make one per request."""

    def __init__(self, user_id: int | None, roles: Iterable[tuple[Place, str]]) -> None:
        self.user_id = user_id
        self.roles = list(roles)
        self._allowed: dict[Place, set[Can]] = {None: set()}
        for place, role in self.roles:
            self._allowed.setdefault(place, set()).update(ALLOWED[role])
        for allowed in self._allowed.values():
            # Exact figures tell nothing new to a reader of reports who may also open the patients.
            if {Can.READ_QUARTERS, Can.VIEW} <= allowed | self._allowed[None]:
                allowed.add(Can.REPORT)

    @classmethod
    def of(cls, user_id: int | None) -> "Actor":
        """A user's present roles. None is the command line, which may do anything."""
        if user_id is None:
            return cls(None, [(None, Role.ADMINISTRATOR), (None, Role.CLINICIAN)])
        held = Membership.objects.filter(staff_id=user_id, staff__is_active=True)
        roles: list[tuple[Place, str]] = []
        for clinic_id, region_id, role in held.values_list("clinic_id", "region_id", "role"):
            roles += [(place, role) for place in (_within(region_id) if region_id else [clinic_id])]
        return cls(user_id, roles)

    def can(self, action: Can, place: Place) -> bool:
        return action in self._allowed[None] or action in self._allowed.get(place, ())

    def can_anywhere(self, action: Can) -> bool:
        return any(action in allowed for allowed in self._allowed.values())

    def clinics(self, action: Can) -> list[Clinic]:
        return [clinic for clinic in self._own_clinics if self.can(action, clinic.pk)]

    def clinic_ids(self, action: Can) -> list[int]:
        return [clinic.pk for clinic in self.clinics(action)]

    def regions(self, action: Can) -> list[Region]:
        """Those where the actor may do this at every clinic, now and later."""
        return [region for region in Regions().in_order() if self.can(action, region)]

    def clinic(self, action: Can, sent_id: str) -> Clinic | None:
        """The clinic that a request names, if the actor may do this there."""
        return next((each for each in self.clinics(action) if str(each.pk) == sent_id), None)

    def clinics_coded(self, action: Can, codes: Collection[str]) -> list[Clinic]:
        """The clinics that a command's `--clinic` names. With no code, all of them."""
        clinics = self.clinics(action)
        if unknown := set(codes) - {clinic.code for clinic in clinics}:
            raise Problem(
                _("There is no clinic with the code “%(code)s”.") % {"code": min(unknown)}
            )
        return [clinic for clinic in clinics if clinic.code in codes or not codes]

    @cached_property
    def _own_clinics(self) -> list[Clinic]:
        ids = [place for place in self._allowed if isinstance(place, int)]
        return list(Clinic.objects.filter(**{} if self._allowed[None] else {"pk__in": ids}))


def _within(region_id: int) -> list[Region | int]:
    regions = Regions()
    inside = regions.inside(regions.by_id[region_id])
    return [*inside, *Clinic.objects.filter(region__in=inside).values_list("pk", flat=True)]
