"""The list of people on the register."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.contrib import messages
from django.db.models import F, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from more_itertools import map_reduce

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.lists.actions import chosen, list_url
from gcscreen.lists.columns import BulkAction, Cell, Column, RowAction
from gcscreen.lists.filters import Among, Filter, OneOf
from gcscreen.lists.pages import ListPage
from gcscreen.patients.models import RegisterPerson, Standing
from gcscreen.register import queries
from gcscreen.register.labels import GROUPS
from gcscreen.register.models import Way
from gcscreen.register.services import standings
from scoring.fields import FIELDS
from scoring.rules.facts import completed_years

_TAGS: dict[str, str] = {Standing.SCREENED: "low", Standing.INVITED: "medium"}


def age_of(person: RegisterPerson) -> int | None:
    born = person.born_about
    return completed_years(born, person.clinic.today()) if born else None


def standing_of(person: RegisterPerson) -> Cell:
    is_open = person.standing in (*queries.NOT_COME, Standing.DECLINED)
    if is_open and not queries.is_of_age(person):
        return Cell(GROUPS["other_age"], tag="plain")
    notes: list[date | str | None] = [person.screened_on or person.marked_on]
    if person.screened_on and person.has_died:
        notes.append(str(Standing.DIED.label))
    return Cell(person.get_standing_display(), tag=_TAGS.get(person.standing, "plain"), notes=notes)


def is_awaited(person: RegisterPerson) -> bool:
    return person.standing in queries.NOT_COME and queries.is_of_age(person)


def _is_unscreened(person: RegisterPerson) -> bool:
    return not person.screened_on


def _who(person: RegisterPerson) -> Cell:
    return Cell(person.name, reverse("register_person", args=[person.pk]), notes=[person.number])


def _plain(name: str, **options: Any) -> Column:
    field = FIELDS[name]
    return Column(
        field.label, lambda row: field.kind.show(str(getattr(row, name) or "")), **options
    )


class People(ListPage):
    template_name = "register/people.html"
    title = _("People on the register")
    order = ("clinic_id", "locality")
    columns = (
        Column(
            FIELDS["name"].label,
            _who,
            sort=["name_key"],
            style="who",
            parts=[
                Column(_("Register number"), lambda row: row.number),
                *map(_plain, ("name", "national_id", "birth_date")),
            ],
        ),
        _plain("sex", is_anonymous=True),
        Column(FIELDS["age"].label, age_of, sort=["-born_about"], style="num", is_anonymous=True),
        Column(
            FIELDS["locality"].label,
            lambda row: Cell(row.locality, notes=[row.address]),
            sort=["locality", "address"],
            parts=[_plain("locality"), _plain("address")],
        ),
        Column(FIELDS["phone"].label, lambda row: Cell.phone(row.phone), style="brief"),
        Column(_("Status"), standing_of, sort=["standing"], is_anonymous=True),
        Column(_("Last invited"), lambda row: row.invited_on, sort=["invited_on"], style="brief"),
    )
    row_actions = (
        RowAction(_("Screen"), "screen_from_register", Can.REGISTER, is_awaited),
        RowAction(_("Not coming"), "mark_on_register", Can.CONTACT, _is_unscreened, kind="inline"),
    )
    bulk_actions = (
        BulkAction(_("Print invitations"), "print_invitations", Can.CONTACT, is_awaited),
        BulkAction(_("Invited in person"), "invited_in_person", Can.CONTACT, is_awaited),
        BulkAction(_("Invited by phone"), "invited_by_phone", Can.CONTACT, is_awaited),
    )

    @property
    def may_invite(self) -> bool:
        """A whole locality at once."""
        may_contact = any(self.request.actor.can(Can.CONTACT, each.pk) for each in self.clinics)
        return may_contact and bool(self.chosen("locality"))

    def queryset(self) -> QuerySet[RegisterPerson]:
        people = queries.people_at(self.clinics)
        return people.filter(locality="") if self.chosen("no_locality") else people

    def load(self, ids: list[int]) -> list[Any]:
        people = RegisterPerson.objects.select_related("clinic")
        found = people.annotate(patient_id=F("pk")).in_bulk(ids)  # What the audit trail names.
        return [found[id] for id in ids if id in found]

    def get_columns(self) -> Sequence[Column]:
        if sum(clinic.has_register for clinic in self.clinics) < 2:
            return self.columns
        clinic = Column(_("Clinic"), lambda row: row.clinic.name, is_anonymous=True)
        return (*self.columns, clinic)

    def get_filters(self) -> Sequence[Filter]:
        groups: dict[str, Q] = queries.groups(self.clinics)
        return (
            Among("locality", FIELDS["locality"].label, "locality"),
            OneOf("standing", _("Status"), groups.__getitem__, GROUPS),
        )


@require_POST
@requires(Can.CONTACT)
def invited(request: Request, way: Way) -> HttpResponse:
    clinics = request.actor.clinics(Can.CONTACT)
    ticked = queries.awaited(clinics).filter(pk__in=chosen(request)).values_list("clinic", "pk")
    by_clinic = map_reduce(ticked, lambda row: row[0], lambda row: row[1])
    count = sum(
        standings.record_invitations(request.actor, by_clinic[clinic.pk], way, clinic.today())
        for clinic in clinics
        if clinic.pk in by_clinic
    )
    messages.success(request, gettext("Recorded as invited: %(count)d.") % {"count": count})
    return redirect(list_url(request, reverse("register_people")))
