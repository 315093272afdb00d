"""A paper form that comes back. It is stored, or it waits as an outreach entry does."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from django.db import transaction
from django.http import QueryDict
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.outreach.forms.visit import ArrivedForm
from gcscreen.outreach.services import held, visits
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.queries import values_for_screening
from gcscreen.screening.domain.field_groups import DETAILS
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.which_screening import joinable
from scoring.fields import Values
from scoring.problems import Problem


@transaction.atomic
def take_back(actor: Actor, clinic: Clinic, person: RegisterPerson, answers: Values) -> bool:
    """Returns whether it is stored. Raises Problem for an answer that the typist can correct."""
    typed, listed = QueryDict(mutable=True), values_for_screening(person)
    typed.update(listed | answers)
    for name in ("symptoms", "exclusions"):
        typed.setlist(name, answers.get(name, "").split("|"))
    form = ArrivedForm(typed, rule=clinic.scoring_rule)
    change = Change(clinic.pk, form.values, note=_("From a paper form."), by_hand=True)
    day = date.fromisoformat(answers["screening_date"])
    morning = datetime.combine(day, time(), ZoneInfo(clinic.time_zone))
    try:
        form.raise_first_error()
        if not _is_stored(change, answers):
            from_list = listed.keys() - answers.keys()
            visits.store(actor, clinic, change, morning, from_list, get_language() or "")
    except Problem as problem:
        if problem.field in ("consent", "specimen_id"):
            raise
        held.add(actor.user_id, change, form.typed, problem)
        return False
    return True


def _is_stored(change: Change, answers: Values) -> bool:
    """The same form again, as after a second click."""
    patient = visits.patient_of(change)
    said = {name: text for name, text in answers.items() if name not in DETAILS}
    screenings = joinable(patient) if patient else []
    return any(said.items() <= screening.inputs.items() for screening in screenings)
