"""What staff record of people on the register, and the standing that follows."""

from collections.abc import Collection
from datetime import date

from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Q, Subquery, Value, When
from django.utils.translation import gettext as _
from more_itertools import chunked

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.patients.models import RegisterPerson, Standing
from gcscreen.register.models import Invitation, Match, Way
from gcscreen.register.queries import NOT_COME
from gcscreen.register.services.stored import AT_A_TIME
from scoring.problems import Problem

MARKS = (Standing.DECLINED, Standing.MOVED, Standing.DIED)


def record_invitations(actor: Actor, person_ids: Collection[int], way: Way, on: date) -> int:
    """Returns how many were still awaited: the others are left out. Twice in a day counts once.

    The caller has checked that the actor may.
    """
    count = 0
    for some in chunked(sorted(person_ids), AT_A_TIME):
        with transaction.atomic():
            awaited = RegisterPerson.objects.filter(pk__in=some, standing__in=NOT_COME)
            keys = list(awaited.select_for_update().order_by("pk").values_list("clinic_id", "pk"))
            Invitation.objects.bulk_create(
                (
                    Invitation(person_id=id, on=on, way=way, user_id=actor.user_id)
                    for _at, id in keys
                ),
                ignore_conflicts=True,
            )
            refresh([id for _at, id in keys])
            audit(actor.user_id, Action.CHANGE, keys)
        count += len(keys)
    return count


@transaction.atomic
def take_back_invitation(actor: Actor, person: RegisterPerson, invitation_id: int) -> None:
    Invitation.objects.filter(person=person, pk=invitation_id).delete()
    _changed(actor, person)


@transaction.atomic
def mark(actor: Actor, person: RegisterPerson, standing: str) -> None:
    """As declined, moved or dead. A blank takes that back."""
    found = RegisterPerson.objects.filter(pk=person.pk)
    if standing:
        found = found.filter(screened_on=None)
    if not found.update(mark=standing, marked_on=person.clinic.today() if standing else None):
        raise Problem(_("This person has been screened. Record it on the patient's own page."))
    _changed(actor, person)


def _changed(actor: Actor, person: RegisterPerson) -> None:
    refresh([person.pk])
    audit(actor.user_id, Action.CHANGE, [(person.clinic_id, person.pk)])


def refresh(person_ids: Collection[int]) -> None:
    """Work out what follows from marks, invitations and matches. Pass a few thousand at most."""
    people = RegisterPerson.objects.filter(pk__in=person_ids)
    # Locked first, so that the update reads what any other writer has just stored.
    list(people.select_for_update().order_by("pk").values_list("pk"))
    matches = Match.objects.filter(person=OuterRef("pk"))
    screenings = matches.exclude(screened_on=None).order_by("-screened_on")
    invitations = Invitation.objects.filter(person=OuterRef("pk")).order_by("-on")
    has_died = Exists(matches.filter(has_died=True))
    conditions = {
        Standing.SCREENED: Exists(screenings),
        Standing.DIED: has_died | Q(mark=Standing.DIED),
        Standing.MOVED: Q(mark=Standing.MOVED),
        Standing.DECLINED: Exists(matches.filter(has_withdrawn=True)) | Q(mark=Standing.DECLINED),
        Standing.INVITED: Exists(invitations),
    }
    people.update(
        screened_on=Subquery(screenings.values("screened_on")[:1]),
        invited_on=Subquery(invitations.values("on")[:1]),
        has_died=has_died,
        standing=Case(
            *(When(applies, then=Value(name.value)) for name, applies in conditions.items()),
            default=Value(Standing.NOT_INVITED.value),
        ),
    )
