"""A sealed entry arrives. It is stored, or it waits for a person, and never twice."""

import hashlib
import time
from datetime import datetime
from typing import Literal
from zoneinfo import ZoneInfo

from django.db import transaction
from django.http import QueryDict
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic, Staff
from gcscreen.outreach.domain.clock import time_of_visit
from gcscreen.outreach.domain.parcel import Parcel
from gcscreen.outreach.domain.sealing import Opened, Ticket
from gcscreen.outreach.forms.visit import ArrivedForm
from gcscreen.outreach.models import Receipt
from gcscreen.outreach.services import held, keys, visits
from gcscreen.patients.domain.names import is_same_name
from gcscreen.patients.domain.register_numbers import person_id_in
from gcscreen.register import queries as register
from gcscreen.screening.services.changes import Change
from scoring.fields import FIELDS
from scoring.problems import Problem

# A device may delete its copy after any but the last.
Fate = Literal["stored", "held", "repeat", "unreadable"]


def receive(sender: Staff, at_clinic: Clinic, parcel: Parcel) -> list[Fate]:
    """An entry whose own clinic is not known waits `at_clinic`."""
    now = time.time()
    fates: list[Fate] = []
    for sealed in parcel.entries:
        opened = keys.open_entry(sealed)
        if opened is None:
            fates.append("unreadable")
            continue
        digest = hashlib.sha256(sealed).hexdigest()
        with transaction.atomic():
            _receipt, is_new = Receipt.objects.get_or_create(pk=digest)
            arrival = Arrival(opened, sender, at_clinic, now, parcel.now) if is_new else None
            fates.append(arrival.settle(digest) if arrival else "repeat")
    return fates


class Arrival:
    """An opened entry, with what the site can establish of who took it, where and when."""

    def __init__(
        self, opened: Opened, sender: Staff, at_clinic: Clinic, now: float, device_now: float | None
    ) -> None:
        contents, ticket = opened
        self.sender, self.ticket, self.language = sender, ticket, contents.language
        self.taker = _staff_of(ticket) if ticket else None
        self.own_clinic = Clinic.objects.filter(code=ticket.clinic_code).first() if ticket else None
        self.clinic = self.own_clinic or at_clinic
        self.when: datetime | None = None
        if ticket:
            zone = ZoneInfo(self.clinic.time_zone)
            self.when = time_of_visit(contents.taken, ticket.issued, now, device_now, zone)
        typed = QueryDict(contents.form, mutable=True)
        typed["screening_date"] = str(self.when.date()) if self.when else ""
        self.listed = _fill_from_register(self.clinic, typed)
        self.form = ArrivedForm(typed, rule=self.clinic.scoring_rule)

    def settle(self, digest: str) -> Fate:
        change = Change(self.clinic.pk, self.form.values, note=self._note(), by_hand=True)
        try:
            taker = self._permitted_taker()
            if self.when is None:
                message = _("The device's clock was wrong. Give the date of the visit.")
                raise Problem(message, "screening_date")
            self.form.raise_first_error()
            visits.store(taker, self.clinic, change, self.when, self.listed, self.language)
        except Problem as problem:
            held.add(self.sender.pk, change, self.form.typed, problem, digest)
            return "held"
        return "stored"

    def _permitted_taker(self) -> Actor:
        """Both people must have the right now: a device may have been lost, or lent."""
        if self.ticket is None:
            raise Problem(_("The site cannot tell who took this entry."))
        if self.own_clinic is None:
            message = _("It was taken for the clinic %(code)s, which this site does not have.")
            raise Problem(message % {"code": self.ticket.clinic_code})
        if self.taker is None or not self.taker.is_active:
            raise Problem(_("The account of the person who took it is closed."))
        taker = Actor.of(self.taker.pk)
        if not taker.can(Can.REGISTER, self.clinic.pk):
            raise Problem(_("The person who took it may no longer register patients here."))
        if not Actor.of(self.sender.pk).can(Can.REGISTER, self.clinic.pk):
            raise Problem(_("It was sent by someone who may not register patients here."))
        return taker

    def _note(self) -> str:
        taker = self.taker or (self.ticket.username if self.ticket else "?")
        when = f"{self.when:%Y-%m-%d %H:%M}" if self.when else "?"
        note = _("Outreach: taken by %(taker)s at %(when)s, and sent by %(sender)s.")
        return note % {"taker": taker, "when": when, "sender": self.sender}


def _staff_of(ticket: Ticket) -> Staff | None:
    return Staff.objects.filter(pk=ticket.staff_id, username=ticket.username).first()


def _fill_from_register(clinic: Clinic, typed: QueryDict) -> list[str]:
    """As the intake form does, from a resident ID or a form's barcode. Returns what it filled."""
    try:
        number = FIELDS["national_id"].parse(typed.get("national_id", ""))
    except Problem:
        return []
    found = register.find([clinic], number) if number else []
    if person_id_in(number) and visits.is_erased(Change(clinic.pk, {"patient_id": number})):
        typed["national_id"], typed["patient_id"] = "", number
    if len(found) != 1 or not is_same_name(found[0].name, typed.get("name", "")):
        return []
    if person_id_in(number):
        typed["national_id"] = ""
    listed = register.values_for_screening(found[0])
    filled = {name: value for name, value in listed.items() if not typed.get(name)}
    typed.update(filled)
    return list(filled)
