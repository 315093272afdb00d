"""Observations gathered by sample, in the order that they were sent."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial

from django.utils.translation import gettext as _

from gcscreen.laboratory.codes import FASTING_STATUS, CodeBook, Test
from gcscreen.laboratory.identifiers import is_known_specimen, own_number
from gcscreen.laboratory.observations import Observation, Status
from gcscreen.laboratory.sent import Sent
from scoring.fields import FIELDS, Values
from scoring.problems import Problem
from scoring.reading import units
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.results import read_value
from scoring.reading.rows import add

_ANTIBODY_FIELDS = ("hp_igg", "hp_igg_other", "hp_status")
# UCUM's arbitrary unit, whose text alone says which it is.
_ARBITRARY = "[arb'U]"
# Patient, specimen and day. The message's number in place of the day keeps a sample apart.
_Key = tuple[str, str, str | int]
_PANEL = tuple(map(Test, ("pg1", "pg2", "pg_ratio", "g17", HP_ANTIBODY)))
# HL7 tables 0136 and 0916, and SNOMED's No.
_NOT_FASTING = re.compile(
    r"no?|nf|373067005|否|.*(?:no[nt][ -]?fasting|[非未]空腹).*", re.IGNORECASE
)


class Samples:
    """Our results by sample, and an account of every observation that is not among them."""

    def __init__(self, observations: Iterable[Observation], codes: CodeBook) -> None:
        self._samples: dict[_Key, Sent] = {}
        self._clinic, self._specimens = codes.clinic, set[str]()
        self._own_number = cache(partial(own_number, codes.clinic))
        # Patients and days. Blood taken on one day is fasting or not, whichever tube says so.
        self._not_fasting: set[tuple[str, str]] = set()
        self._numbers: dict[int, set[int]] = defaultdict(set)
        self.other_tests: dict[str, None] = {}
        for observation in observations:
            self._add(observation, codes.test_of(observation.codings))
        self._mark_not_fasting()
        self.sent = list(self._samples.values())

    def numbers_of(self, sent: Sent) -> tuple[int, ...]:
        """The messages or entries that speak of a sample."""
        return tuple(sorted(self._numbers[id(sent)]))

    def _add(self, observation: Observation, test: Test) -> None:
        if test.name == FASTING_STATUS:
            self._note_fasting(observation)
        elif test.name:
            self._add_result(observation, test)
        elif observation.status is Status.ORDER_WITHDRAWN and self._may_be_ours(observation):
            for each in _PANEL:
                self._add_result(observation, each, cancels_order=True)
        elif test.is_in_doubt and observation.status in (Status.FINAL, Status.CORRECTED):
            cause = _("“%(test)s” was not stored. Say what it is under Laboratory codes.")
            sent = self._sample(observation, (observation.test_name, "", observation.number))
            sent.refuse(Problem(cause % {"test": observation.test_name}))
        else:
            self.other_tests[observation.test_name] = None

    def _add_result(
        self, observation: Observation, test: Test, cancels_order: bool = False
    ) -> None:
        patient, specimen, day = _whose(observation.about)
        is_apart = cancels_order or not (patient or specimen)
        sent = self._sample(
            observation, (patient, specimen, observation.number if is_apart else day)
        )
        sent.cancels_order = cancels_order
        self._specimens.add(specimen.upper())
        try:
            if len(observation.record_numbers) > 1:
                own = self._own_number(observation.record_numbers, observation.about["name"])
                observation = observation._replace(about=observation.about | {"patient_id": own})
            _take(sent, observation, test)
        except Problem as problem:
            problem.field = problem.field or _fields_of(test)[0]
            sent.refuse(problem)

    def _may_be_ours(self, order: Observation) -> bool:
        """An order under a LOINC code that is not ours, or for an unknown specimen, is not."""
        if any(coding.is_loinc for coding in order.codings):
            return False
        specimen = order.about["specimen_id"].upper()
        return (
            not specimen or specimen in self._specimens or is_known_specimen(self._clinic, specimen)
        )

    def _sample(self, observation: Observation, key: _Key) -> Sent:
        sent = self._samples.setdefault(key, Sent(observation.number))
        self._numbers[id(sent)].add(observation.number)
        return sent

    def _note_fasting(self, observation: Observation) -> None:
        """Only a no is taken: a laboratory's yes must not overrule what the patient told us."""
        if observation.status is not Status.WITHDRAWN and _NOT_FASTING.fullmatch(observation.value):
            patient, specimen, day = _whose(observation.about)
            self._not_fasting.add((patient or specimen, day))

    def _mark_not_fasting(self) -> None:
        for (patient, specimen, day), sent in self._samples.items():
            if (patient or specimen, day) in self._not_fasting and sent.values:
                sent.values["fasting"] = "no"


def _whose(about: Values) -> tuple[str, str, str]:
    patient = about["patient_id"] or about["national_id"]
    return patient, about["specimen_id"], about["screening_date"]


def _take(sent: Sent, observation: Observation, test: Test) -> None:
    if observation.status in (Status.PENDING, Status.NOT_DONE) and not observation.rejection:
        is_pending = observation.status is Status.PENDING
        cause = _("Not final, so not stored.") if is_pending else _("No result was obtained.")
        sent.remark(_fields_of(test)[0], cause)
        return
    about = ((name, FIELDS[name].parse(text)) for name, text in observation.about.items())
    add(sent.values, (pair for pair in about if pair[1]))
    if sent.values.keys().isdisjoint(("patient_id", "national_id", "specimen_id")):
        raise Problem(_("Give the patient's or the specimen's identifier."), "patient_id")
    if observation.fault:
        raise Problem(observation.fault)
    if observation.rejection:
        sent.remark(_fields_of(test)[0], _("The specimen was rejected, so no result is stored."))
        sent.rejects = observation.rejection if "specimen_id" in sent.values else None
        return
    if observation.status is Status.ORDER_WITHDRAWN and "specimen_id" not in sent.values:
        raise Problem(
            _("Name the specimen, or send each result that is taken back."), "specimen_id"
        )
    results: Values = {}
    if observation.status is Status.WITHDRAWN:
        with suppress(Problem):
            results = _read(observation, test)
    elif observation.status is not Status.ORDER_WITHDRAWN:
        results = _read(observation, test)

    placeholder = results.pop("placeholders", "")
    if placeholder and observation.status is not Status.WITHDRAWN:
        sent.note_placeholders(placeholder)

    if observation.status is Status.FINAL:
        for name, value in results.items():
            sent.state(name, value)
        if not (results or placeholder):
            sent.remark(_fields_of(test)[0], _("No result was obtained."))
    elif observation.status is Status.CORRECTED and results:
        for name, value in results.items():
            sent.correct(name, value, observation.stamp)
    else:
        for name in results or _fields_of(test):
            sent.withdraw(name, results.get(name, ""), observation.stamp)


def _read(observation: Observation, test: Test) -> Values:
    code, text = observation.unit
    if code in ("", _ARBITRARY):
        unit = text or code
    elif not units.is_known(text):
        unit = code
    else:
        # A laboratory's own code for the unit, such as U01, says nothing against its text.
        unit = units.agreed(code, text) if "/" in code or units.is_known(code) else text
    results = read_value(test.name, observation.value, unit or test.unit)
    has_unit = units.unit_of(unit or test.unit) or units.in_header(observation.value)
    if "g17" in results and not has_unit:
        raise Problem(_("Give the unit: pmol/L or pg/mL."))
    return results


def _fields_of(test: Test) -> tuple[str, ...]:
    return _ANTIBODY_FIELDS if test.name == HP_ANTIBODY else (test.name,)
