"""The observations of a FHIR R4 bundle."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _

from gcscreen.laboratory import identifiers
from gcscreen.laboratory import observations as shared
from gcscreen.laboratory.fhir import resources as fhir
from gcscreen.laboratory.fhir.bundles import Entries
from gcscreen.laboratory.identifiers import Identifier
from gcscreen.laboratory.observations import Coding, Observation, Status
from gcscreen.screening.domain.entries.tubes import Rejection
from scoring.fields import Values

LOINC_SYSTEM = "http://loinc.org"
_STATUSES = {
    "final": Status.FINAL,
    "amended": Status.CORRECTED,
    "corrected": Status.CORRECTED,
    "entered-in-error": Status.WITHDRAWN,
    "registered": Status.PENDING,
    "preliminary": Status.PENDING,
    "cancelled": Status.NOT_DONE,
}
_REPORT_IS_WITHDRAWN = ("entered-in-error", "cancelled")
_REPORT_IS_CORRECTED = ("amended", "corrected")


class _Placed(NamedTuple):
    """A reference, and the number of the entry that makes it."""

    reference: fhir.Reference
    number: int


class _Report(NamedTuple):
    number: int = 0
    resource: fhir.DiagnosticReport = fhir.DiagnosticReport()


def observations(entries: Entries, zone: ZoneInfo) -> Iterator[Observation]:
    reports: dict[int, _Report] = {}
    for number, resource in entries.every(fhir.DiagnosticReport):
        report = _Report(number, resource)
        results = [entries.target(fhir.Observation, each, number) for each in resource.result]
        reports |= {id(result): report for result in results}
        if resource.status in _REPORT_IS_WITHDRAWN and not (results and all(results)):
            whole = fhir.Observation(code=resource.code, status="entered-in-error")
            for each in _read(entries, number, whole, report, zone):
                yield each._replace(status=Status.ORDER_WITHDRAWN)
    for number, source in entries.every(fhir.Observation):
        yield from _read(entries, number, source, reports.get(id(source), _Report()), zone)


def reports_lacking_results(entries: Entries) -> Iterator[int]:
    for number, report in entries.every(fhir.DiagnosticReport):
        if not all(entries.target(fhir.Observation, each, number) for each in report.result):
            yield number


def _read(
    entries: Entries, number: int, source: fhir.Observation, report: _Report, zone: ZoneInfo
) -> Iterator[Observation]:
    """What the observation does not say of its patient, specimen or time, its report may."""
    subject = _own_or_reported(source.subject, number, [report.resource.subject], report)
    specimen = _own_or_reported(source.specimen, number, report.resource.specimen, report)
    patient, numbers = _patient(entries, subject)
    about = patient | _sample(
        entries, specimen, source.effective or report.resource.effective, zone
    )
    sample = entries.target(fhir.Specimen, *specimen)
    rejection = Rejection.OTHER if sample and sample.status == "unsatisfactory" else None
    for part in (source, *source.component):
        value, quantity = _value(part), part.value_quantity or fhir.Quantity()
        if part is source and source.component and not value:
            continue
        flags = [code for concept in part.interpretation for code in concept.codes]
        yield Observation(
            number,
            _codings(part.code),
            _status(source, report.resource),
            shared.off_scale(value, flags),
            (quantity.code, quantity.unit),
            about,
            source.stamp or report.resource.stamp,
            _fault(source, part),
            numbers,
            rejection,
        )


def _own_or_reported(
    own: fhir.Reference | None,
    number: int,
    reported: Sequence[fhir.Reference | None],
    report: _Report,
) -> _Placed:
    if own or len(reported) != 1:
        return _Placed(own or fhir.Reference(), number)
    return _Placed(reported[0] or fhir.Reference(), report.number)


def _status(source: fhir.Observation, report: fhir.DiagnosticReport) -> Status:
    status = _STATUSES.get(source.status, Status.FINAL)
    if report.status in _REPORT_IS_WITHDRAWN or status is Status.WITHDRAWN:
        return Status.WITHDRAWN
    if report.status == "registered":
        return Status.PENDING
    return status.in_a_correction() if report.status in _REPORT_IS_CORRECTED else status


def _codings(concept: fhir.Concept) -> tuple[Coding, ...]:
    coded = [
        Coding(each.code, each.display, each.system == LOINC_SYSTEM) for each in concept.coding
    ]
    return (*coded, Coding("", concept.text)) if concept.text else tuple(coded)


def _patient(entries: Entries, subject: _Placed) -> tuple[Values, tuple[str, ...]]:
    """A bare `Patient/12` is a server's own key, which may be another patient's record number."""
    patient = entries.target(fhir.Patient, *subject) or fhir.Patient()
    name = next(iter(patient.name), fhir.Name())
    listed = _identifiers(patient.identifier, subject.reference)
    numbers = identifiers.record_numbers(listed)
    details = {
        "patient_id": next(iter(numbers), ""),
        "national_id": identifiers.national_id(listed),
        "name": name.text or shared.full_name(name.family, *name.given),
        "birth_date": shared.birth_date(patient.birth_date),
        "sex": patient.gender if patient.gender in ("male", "female") else "",
    }
    return details, tuple(numbers)


def _sample(entries: Entries, placed: _Placed, effective: str, zone: ZoneInfo) -> Values:
    specimen = entries.target(fhir.Specimen, *placed) or fhir.Specimen()
    collection = specimen.collection or fhir.Collection()
    fasting = collection.fasting_status_codeable_concept or fhir.Concept()
    listed = _identifiers((*specimen.identifier, specimen.accession_identifier), placed.reference)
    return {
        "specimen_id": min(listed, key=lambda each: bool(each.kind)).value if listed else "",
        "screening_date": shared.clinic_day(collection.collected_date_time or effective, zone),
        "fasting": "no" if shared.NOT_FASTING in fasting.codes else "",
    }


def _identifiers(
    own: Sequence[fhir.Identifier | None], reference: fhir.Reference
) -> list[Identifier]:
    listed = [
        Identifier(each.value, next(iter(each.type.codes), "") if each.type else "", each.system)
        for each in (*own, reference.identifier)
        if each and each.value and each.use != "old"
    ]
    searched = unquote(reference.reference.partition("?identifier=")[2].partition("&")[0])
    system, _bar, value = searched.rpartition("|")
    return [*listed, Identifier(value, "", system)] if value else listed


def _value(part: fhir.Component) -> str:
    if quantity := part.value_quantity:
        return quantity.value and quantity.comparator + quantity.value
    if concept := part.value_codeable_concept:
        answers = (
            *map(shared.SNOMED_ANSWERS.get, concept.codes),
            *(each.display for each in concept.coding),
            concept.text,
            *concept.codes,
        )
        return next(filter(None, answers), "")
    if part.value_boolean is not None:
        return "yes" if part.value_boolean else "no"
    return part.value_string or part.value_integer


def _fault(source: fhir.Observation, part: fhir.Component) -> str:
    if source.status not in _STATUSES:
        return _("The observation must give its status, such as final.")
    if source.modifier_extension or part.modifier_extension:
        return _("A modifier extension may change the result's meaning, so it is not read.")
    if part.value_range or part.value_ratio:
        return _("Send one value, as a quantity, not a range or a ratio.")
    return ""
