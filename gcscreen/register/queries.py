"""Reading the register. Nothing here checks a permission: pass the actor's clinics."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from more_itertools import map_reduce

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.patients.domain.register_numbers import person_id_in
from gcscreen.patients.models import RegisterPerson, Standing
from gcscreen.register.domain.ages import birth_dates
from scoring.fields import Values
from scoring.resident_id import long_form

NOT_COME = (Standing.INVITED, Standing.NOT_INVITED)
# Nobody is due another invitation sooner.
INVITE_AGAIN_AFTER = timedelta(days=30)
DETAILS = ("name", "national_id", "phone", "sex", "birth_date", "language", "locality", "address")


class Coverage(NamedTuple):
    """Each person counts in one of the last seven fields, so those add up to `people`."""

    people: int = 0
    eligible: int = 0  # Screened, or of the rule's ages and not moved or dead.
    invited: int = 0  # At any time, whatever came of it.
    screened: int = 0
    died: int = 0
    moved: int = 0
    other_age: int = 0
    declined: int = 0
    not_come: int = 0  # After an invitation.
    not_invited: int = 0

    @property
    def awaited(self) -> int:
        return self.not_come + self.not_invited

    @classmethod
    def total(cls, parts: Iterable["Coverage"]) -> "Coverage":
        return cls(*map(sum, zip(*parts, strict=True)))


def people_at(clinics: Collection[Clinic]) -> QuerySet[RegisterPerson]:
    return RegisterPerson.objects.filter(clinic__in=[clinic.pk for clinic in clinics])


def of_age(clinics: Collection[Clinic]) -> Q:
    """Within the ages of their clinic's rule today. Someone whose age is not known may be."""
    by_dates = map_reduce(clinics, lambda each: birth_dates(each.scoring_rule, each.today()))
    within = (
        Q(born_about__range=dates) & (Q(clinic__in=some) if len(by_dates) > 1 else Q())
        for dates, some in by_dates.items()
    )
    return reduce(or_, within, Q(born_about=None))


def awaited(clinics: Collection[Clinic]) -> QuerySet[RegisterPerson]:
    """Eligible people who have not come, and have not declined. Only they may be invited."""
    return people_at(clinics).filter(groups(clinics)["awaited"])


def due_invitation(clinics: Collection[Clinic]) -> QuerySet[RegisterPerson]:
    return people_at(clinics).filter(groups(clinics)["due"])


def groups(clinics: Collection[Clinic]) -> dict[str, Q]:
    """Who each figure of `Coverage` counts, and two more groups that staff work through."""
    aged, screened = of_age(clinics), Q(standing=Standing.SCREENED)
    unscreened = Q(standing__in=(*NOT_COME, Standing.DECLINED))
    today = min((clinic.today() for clinic in clinics), default=timezone.localdate())
    may_invite = Q(invited_on=None) | Q(invited_on__lte=today - INVITE_AGAIN_AFTER)
    return {
        "eligible": screened | (unscreened & aged),
        "invited": Q(invited_on__isnull=False),
        "screened": screened,
        "died": Q(standing=Standing.DIED),
        "moved": Q(standing=Standing.MOVED),
        "other_age": unscreened & ~aged,
        "declined": Q(standing=Standing.DECLINED) & aged,
        "not_come": Q(standing=Standing.INVITED) & aged,
        "not_invited": Q(standing=Standing.NOT_INVITED) & aged,
        "awaited": Q(standing__in=NOT_COME) & aged,
        "due": Q(standing__in=NOT_COME) & aged & may_invite,
    }


def localities(clinics: Collection[Clinic]) -> list[str]:
    found = people_at(clinics).values_list("clinic", "locality").distinct()
    return sorted({locality for _clinic, locality in found if locality})


def coverage(clinics: Collection[Clinic]) -> dict[tuple[int, str], Coverage]:
    """By clinic ID and locality, as things stand today. One index answers it."""
    counted: dict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    rows = people_at(clinics).values_list("clinic", "locality", "standing")
    for clinic_id, locality, standing, people, aged, invited in rows.annotate(
        people=Count("*"),
        aged=Count("standing", filter=of_age(clinics)),
        invited=Count("invited_on"),
    ):
        counts = counted[clinic_id, locality]
        counts.update(people=people, invited=invited)
        if standing in (Standing.DIED, Standing.MOVED):
            counts[standing] += people
        else:
            eligible = people if standing == Standing.SCREENED else aged
            counts["not_come" if standing == Standing.INVITED else standing] += eligible
            counts.update(eligible=eligible, other_age=people - eligible)
    return {place: Coverage(**counts) for place, counts in counted.items()}


def find(clinics: Collection[Clinic], text: str) -> list[RegisterPerson]:
    """By a register number or a national ID."""
    person_id, ids = person_id_in(text), {clinic.pk for clinic in clinics}
    known = Q(pk=person_id) if person_id else Q(national_id=long_form(text))
    # Asked for the clinic too, SQLite may walk through all of that clinic's rows.
    return [each for each in RegisterPerson.objects.filter(known) if each.clinic_id in ids]


def details_of(person: RegisterPerson) -> Values:
    return {name: str(value) for name in DETAILS if (value := getattr(person, name))}


def values_for_screening(person: RegisterPerson) -> Values:
    """The register number as the patient's ID is what ties the screening to this person."""
    return details_of(person) | {"patient_id": person.number}


def seen(
    actor: Actor, people: Iterable[RegisterPerson], action: Action = Action.LIST
) -> list[RegisterPerson]:
    """People for a page, a letter or a download, which the audit trail records."""
    people = list(people)
    audit(actor.user_id, action, ((person.clinic_id, person.pk) for person in people))
    return people


def is_of_age(person: RegisterPerson) -> bool:
    first, last = birth_dates(person.clinic.scoring_rule, person.clinic.today())
    return not person.born_about or first <= person.born_about <= last
