"""The texts that a clinic's records call for at this moment."""

from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from functools import cached_property
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import translation
from more_itertools import chunked, unique_everseen

from gcscreen.clinics.models import Clinic, recall_months
from gcscreen.followup.models import Stationery
from gcscreen.messaging.domain.occasions import FRESH, RESULT_NEWS, Occasion, occasions
from gcscreen.messaging.domain.phones import for_portal, mobile_number
from gcscreen.messaging.domain.wording import TIMED, Message
from gcscreen.messaging.models import State, Text, TextSettings
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.queries import due_invitation
from gcscreen.screening.domain.contact import wrong_phones
from gcscreen.screening.domain.entries.notices import Topic
from gcscreen.screening.domain.pathway import may_contact, play
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.models import Entry, Screening
from gcscreen.screening.queries.worklists import RECALL_STEPS
from gcscreen.screening.services.storage import store

AT_A_TIME = 200
INVITED_ONCE_IN = timedelta(days=365)


class Due(NamedTuple):
    """To a patient, or to someone on the register."""

    key: str
    message: Message
    name: str
    patient_id: int | None = None
    screening_id: int | None = None
    invited_id: int | None = None


def key_of(number: str, topic: Topic, mark: object) -> str:
    """By number, so that no merge, transfer or second record sends a phone the same text twice."""
    return blake2b(f"{number} {topic} {mark}".encode(), digest_size=16).hexdigest()


class Outbox:
    """Make a new one each time: it keeps the moment and the settings that it began with."""

    def __init__(self, clinic: Clinic) -> None:
        self.clinic, self.settings = clinic, TextSettings.of(clinic)
        self.now = clinic.now()
        self.today = self.now.date()
        is_on = clinic.sends_texts
        self.topics = [each for each in Topic if is_on and each not in self.settings.topics_off]
        self._units: dict[int, dict[str, str]] = {}

    @cached_property
    def left_today(self) -> int:
        taken = Text.objects.filter(clinic=self.clinic, on=self.today)
        return max(0, self.settings.daily_cap - taken.exclude(state=State.RESTORED).count())

    def due(self, only: Topic | None = None) -> Iterator[Due]:
        """Wanted and not yet taken, with the most pressing first. It reads only as far as asked."""
        found = (self._due(topic) for topic in self.topics if only in (None, topic))
        return unique_everseen(chain.from_iterable(found), lambda each: each.key)

    def wanted(
        self, patient_ids: Collection[int], invited_ids: Collection[int], lock: bool = False
    ) -> list[Due]:
        """For these people, whether taken or not. With a lock it holds until the commit."""
        found = list(self._for_patients(store.load(patient_ids, lock))) if patient_ids else []
        if invited_ids:
            people = self._to_invite().filter(pk__in=invited_ids).order_by("pk")
            found += self._invitations(people.select_for_update() if lock else people)
        return [each for each in found if each.message.topic in self.topics]

    def _due(self, topic: Topic) -> Iterator[Due]:
        if topic is Topic.INVITATION:
            # Asked once. Asked for each person, SQLite may read every text each time.
            lately = Text.objects.filter(
                clinic=self.clinic,
                on__gt=self.today - INVITED_ONCE_IN,
                invited__isnull=False,
                key__isnull=False,
            )
            people = self._to_invite().exclude(pk__in=lately.values("invited"))
            people = people.order_by("locality", "pk")
            for some in chunked(people.values_list("pk", flat=True), AT_A_TIME):
                yield from not_taken(self._invitations(self._to_invite().filter(pk__in=some)))
            return
        for ids in chunked(self._candidates(topic), AT_A_TIME):
            yield from not_taken(d for d in self.wanted(ids, ()) if d.message.topic is topic)

    def _candidates(self, topic: Topic) -> list[int]:
        """Patients who may be due this text. Only their records say whether they are."""
        own = Screening.objects.filter(clinic=self.clinic).exclude(patient__phone="")
        today, tomorrow = self.today, self.today + timedelta(1)
        fresh = today - FRESH, today
        lately = Entry.objects.filter(
            patient=OuterRef("patient"), at__gte=self.now - FRESH - timedelta(1)
        )
        rows = {
            Topic.REMINDER: own.filter(step="booked", due__range=(today, tomorrow)),
            Topic.APPOINTMENT: own.filter(step="booked", due__gt=tomorrow),
            Topic.MISSED: own.filter(step="missed", appointment__range=fresh),
            Topic.RESULT: own.filter(Exists(lately), to_tell__in=RESULT_NEWS),
            Topic.RECALL: own.filter(step__in=RECALL_STEPS, due__range=fresh),
        }[topic].order_by("priority", "due", "pk")
        # The many results and recalls that have had their text are told without their records.
        if not (mark := {Topic.RESULT: "date", Topic.RECALL: "due"}.get(topic)):
            return list(rows.values_list("patient_id", flat=True))
        keys = {
            key_of(self._number(phone), topic, day): id
            for id, phone, day in rows.values_list("patient_id", "patient__phone", mark)
        }
        taken = _taken(keys)
        return [id for key, id in keys.items() if key not in taken]

    def _for_patients(self, patients: list[PatientRecord]) -> Iterator[Due]:
        months = recall_months()
        linked_ids = {each.patient_id for patient in patients for each in patient.elsewhere.records}
        linked = {each.id: each for each in store.load(linked_ids)} if linked_ids else {}
        for patient in patients:
            others = (linked.get(each.patient_id) for each in patient.elsewhere.records)
            person = [patient, *filter(None, others)]
            number = self._number(patient.details.get("phone", ""))
            if patient.clinic == self.clinic and number and self._may_text(person, number):
                for each in occasions(patient, months, self.now):
                    message = self._message(number, patient.details.get("language"), each)
                    name = patient.details.get("name") or patient.ids[0]
                    key = key_of(number, each.topic, each.mark)
                    yield Due(key, message, name, patient.id, each.screening_id)

    def _may_text(self, person: list[PatientRecord], number: str) -> bool:
        """A wrong number or a reported death counts at once, whichever clinic heard of it."""
        wrong = (self._number(phone) for each in person for phone in wrong_phones(each))
        return all(may_contact(each, play(each)) for each in person) and number not in wrong

    def _to_invite(self) -> QuerySet[RegisterPerson]:
        people = due_invitation([self.clinic]).exclude(phone="")
        if localities := self.settings.invited_localities:
            people = people.filter(locality__in=localities)
        return people if self.clinic.has_register else people.none()

    def _invitations(self, people: Iterable[RegisterPerson]) -> Iterator[Due]:
        occasion = Occasion(Topic.INVITATION, str(self.today.year))
        for person in people:
            if number := self._number(person.phone):
                message = self._message(number, person.language, occasion)
                key = key_of(number, occasion.topic, occasion.mark)
                yield Due(key, message, person.name, invited_id=person.pk)

    def _message(self, number: str, language: str | None, occasion: Occasion) -> Message:
        language = language or self.settings.usual_language
        blanks = {"clinic": self.clinic.name, "phone": self.clinic.phone}
        if occasion.booking and occasion.unit_id and occasion.topic in TIMED:
            blanks |= self._unit(occasion.unit_id)
            with translation.override(language):
                blanks["time"] = occasion.booking.when
        digits = for_portal(number, self.clinic.time_zone)
        return Message(number, digits, occasion.topic, language, blanks)

    def _unit(self, id: int) -> dict[str, str]:
        """Without its department or room, which could tell what the appointment is for."""
        if id not in self._units:
            unit = Clinic.objects.get(pk=id)
            phone = Stationery.of(unit).unit_phone or self.clinic.phone
            self._units[id] = {"clinic": unit.name, "phone": phone}
        return self._units[id]

    def _number(self, phone: str) -> str:
        return mobile_number(phone, self.clinic.time_zone)


def _taken(keys: Iterable[str]) -> set[str]:
    found = (Text.objects.filter(key__in=some) for some in chunked(keys, 1000))
    return {key for rows in found for key in rows.values_list("key", flat=True) if key}


def not_taken(texts: Iterable[Due]) -> list[Due]:
    texts = list(texts)
    taken = _taken(each.key for each in texts)
    return [each for each in texts if each.key not in taken]
