"""Storing a visit that is entered late, when nobody is there to be asked who the person is."""

from collections.abc import Collection
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.patients.queries.duplicates import likely_duplicates
from gcscreen.register.domain.details import Details as ListedDetails
from gcscreen.register.services import erased
from gcscreen.register.services.stored import Person
from gcscreen.screening.domain.entries.person import Details
from gcscreen.screening.domain.field_groups import answers_in
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.services import specimen_numbers
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching import erased_keys
from gcscreen.screening.services.matching.patient_index import PatientIndex, concerned
from gcscreen.screening.services.matching.same_person import IDENTITY
from gcscreen.screening.services.matching.which_screening import is_near, joinable
from gcscreen.screening.services.storage.store import load
from gcscreen.screening.services.submit import submit_one
from scoring.fields import Values
from scoring.problems import Problem


def patient_of(change: Change) -> PatientRecord | None:
    """Locked until the transaction ends. Raises Problem."""
    return PatientIndex(load(concerned([change]), lock=True)).find(change)


def is_erased(change: Change) -> bool:
    """Known by an ID, or as a list would know them: by the name and a second detail."""
    clinic = Clinic.objects.get(pk=change.clinic_id)
    person = Person(0, clinic.pk, ListedDetails.of(change.values, clinic.today()))
    return erased_keys.finder([change])(change) or bool(erased.among([person]))


@transaction.atomic
def store(
    actor: Actor,
    clinic: Clinic,
    change: Change,
    when: datetime,
    listed: Collection[str],
    language: str,
) -> int:
    """Returns the screening's ID. Raises Problem for whatever a person should look at.

    `listed` names the details that came from the register, and not from the visit.
    A new patient gets the page's `language`, unless another is known.
    """
    values, patient = change.values, patient_of(change)
    if patient:
        _check_not_screened(patient, values)
        older = _changed_since(patient, when) | (patient.details.keys() & set(listed))
        older -= {*IDENTITY, "patient_id"}
        values = {name: value for name, value in values.items() if name not in older}
    elif is_erased(change):
        raise Problem(Hold.ERASED.label)
    elif likely_duplicates(values, [clinic.pk]):
        raise Problem(_("This person may be registered already."))
    elif language in dict(settings.LANGUAGES):
        values = {"language": language} | values
    return submit_one(actor, change.but(values=_with_tube(clinic, patient, values), seen={}))


def _check_not_screened(patient: PatientRecord, values: Values) -> None:
    """A screening that the laboratory's results began is still waiting for these answers."""
    for screening in joinable(patient):
        if is_near(screening, values["screening_date"]) and answers_in(screening.inputs):
            message = _("This person has a screening of %(date)s. This may be a duplicate.")
            raise Problem(message % {"date": screening.date.isoformat()})


def _changed_since(patient: PatientRecord, when: datetime) -> set[str]:
    """A phone number that was corrected after the visit must stay as it is."""
    return {
        name
        for details, origin in patient.entries.with_origins(Details)
        if origin.at and origin.at > when
        for name, _value in details.old.items() ^ details.new.items()
    }


def _with_tube(clinic: Clinic, patient: PatientRecord | None, values: Values) -> Values:
    """Another device may have been given the same labels."""
    if "specimen_id" not in values:
        return specimen_numbers.numbered(clinic, values)
    begun = (each for each in joinable(patient) if not answers_in(each.inputs)) if patient else ()
    own = {code.upper() for screening in begun for code in screening.specimen_ids}
    if values["specimen_id"].upper() not in own:
        specimen_numbers.check_is_free(clinic, values["specimen_id"])
    return values
