"""The observations of an ORU^R01 message."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils.translation import gettext as _

from gcscreen.laboratory import identifiers
from gcscreen.laboratory import observations as shared
from gcscreen.laboratory.hl7.messages import Segment, Syntax
from gcscreen.laboratory.identifiers import Identifier
from gcscreen.laboratory.observations import Coding, Observation, Status
from gcscreen.screening.domain.entries.tubes import Rejection
from scoring.fields import Values

# Table 0085. W is "wrong, as for the wrong patient"; U makes a preliminary result final.
# SPM-21, HL7 table 0490.
_REJECTIONS = {
    "RH": Rejection.HAEMOLYSED,
    "QS": Rejection.TOO_LITTLE,
    "RB": Rejection.DAMAGED,
    "RI": Rejection.MISLABELLED,
    "RM": Rejection.MISLABELLED,
}
_STATUSES = {
    **dict.fromkeys("FUBV", Status.FINAL),
    **dict.fromkeys("CA", Status.CORRECTED),
    **dict.fromkeys("DW", Status.WITHDRAWN),
    **dict.fromkeys("IPRSO", Status.PENDING),
    **dict.fromkeys("NX", Status.NOT_DONE),
}
# Table 0123: an order none of whose results has been verified.
_UNVERIFIED = ("O", "I", "S", "N", "R")
_CORRECTED, _CANCELLED = "C", "X"
# Mindray's analysers, and those that copy them, say in MSH-16 what was measured.
_PATIENT_SAMPLE, _CONTROLS = "0", ("1", "2")
_RACK_NUMBER = re.compile(r"\d{0,4}")
_TIME = re.compile(r"(\d{8})(?:(\d\d(?:\d\d)?)[\d.]*)?([+-]\d{4})?")
_ABSENT = Segment("", Syntax())


@dataclass
class _Order:
    patient: Segment
    request: Segment = _ABSENT
    specimens: list[Segment] = field(default_factory=list)
    results: list[Segment] = field(default_factory=list)

    @property
    def specimen(self) -> Segment:
        return next(iter(self.specimens), _ABSENT)

    @property
    def rejection(self) -> Rejection | None:
        code = self.specimen.get(21) or self.specimen.get(21, 2)
        return _REJECTIONS.get(code, Rejection.OTHER) if code else None

    @property
    def status(self) -> str:
        return self.request.get(25)


def is_result_message(header: Segment) -> bool:
    return header.get(9) == "ORU" and header.get(9, 2) in ("R01", "")


def observations(message: list[Segment], number: int, zone: ZoneInfo) -> Iterator[Observation]:
    header = message[0]
    if header.get(16) in _CONTROLS:
        return
    stamp = f"{header.get(10)} {header.get(7)}".strip()[:80]
    orders = _orders(message)
    # Beside results, a cancelled order with none is for other tests on the same tube.
    for order in [order for order in orders if order.results] or orders:
        patient, numbers = _patient(header, order.patient)
        about = patient | _sample(header, order, zone)
        whole_order = Observation(
            number,
            _codings(order.request.repeats(4)[0]),
            Status.ORDER_WITHDRAWN,
            "",
            ("", ""),
            about,
            stamp,
            _test_message_fault(header),
            numbers,
            order.rejection,
        )
        if not order.results:
            yield whole_order
        for result in order.results:
            yield whole_order._replace(
                codings=_test(header, result),
                status=_status(order, result),
                value=shared.off_scale(_value(result), [flag[0] for flag in result.repeats(8)]),
                unit=(result.get(6), result.get(6, 2)),
                fault=whole_order.fault or _fault(result),
            )


def _is_from_analyser(header: Segment) -> bool:
    return header.get(16) == _PATIENT_SAMPLE or header.get(3).casefold() == "mindray"


def _codings(parts: list[str]) -> tuple[Coding, ...]:
    coded = (parts[:3], parts[3:6])
    return tuple(Coding(id, text, of == "LN") for id, text, of in coded if id or text)


def _test(header: Segment, result: Segment) -> tuple[Coding, ...]:
    code, text, *rest = result.repeats(3)[0]
    if _is_from_analyser(header) and not result.get(4).isdecimal():
        text = text or result.get(4)
    return _codings([code, text, *rest])


def _status(order: _Order, result: Segment) -> Status:
    status = _STATUSES.get(result.get(11), Status.FINAL)
    if order.status == _CANCELLED or status is Status.WITHDRAWN:
        return Status.WITHDRAWN
    if order.status in _UNVERIFIED:
        return Status.PENDING
    return status.in_a_correction() if order.status == _CORRECTED else status


def _orders(message: list[Segment]) -> list[_Order]:
    orders = [_Order(_ABSENT)]
    for segment in message:
        if segment.name == "PID":
            orders.append(_Order(segment))
        elif segment.name == "OBR":
            orders.append(_Order(orders[-1].patient, segment))
        elif segment.name == "SPM":
            orders[-1].specimens.append(segment)
        elif segment.name == "OBX":
            orders[-1].results.append(segment)
    return [each for each in orders if each.results or each.rejection or each.status == _CANCELLED]


def _patient(header: Segment, patient: Segment) -> tuple[Values, tuple[str, ...]]:
    listed, older, social = (
        [Identifier(each[0], each[4], each[3]) for each in patient.repeats(field)]
        for field in (3, 2, 19)
    )
    places = [place for place in (header.get(6), header.get(4)) if place]
    numbers = identifiers.record_numbers(listed, places) or identifiers.record_numbers(older)
    details = {
        "patient_id": next(iter(numbers), ""),
        "national_id": identifiers.national_id([*listed, *older, *social]),
        "name": shared.full_name(patient.get(5), patient.get(5, 2)),
        "birth_date": shared.birth_date(patient.get(7)[:8]),
        "sex": {"M": "male", "F": "female"}.get(patient.get(8), ""),
    }
    return details, tuple(numbers)


def _sample(header: Segment, order: _Order, zone: ZoneInfo) -> Values:
    request, specimen = order.request, order.specimen
    collected = request.get(7) or specimen.get(17) or next(iter(order.results), _ABSENT).get(14)
    if time := _TIME.fullmatch(collected):
        day, clock, offset = time.groups("")
        # A time with no zone is in that of MSH-7.
        sent = _TIME.fullmatch(header.get(7))
        offset = offset or (sent and sent[3]) or ""
        collected = shared.clinic_day(f"{day}T{clock}{offset}" if clock else day, zone)
    return {
        "specimen_id": specimen.get(2) or specimen.get(2, 2) or _order_number(header, request),
        "screening_date": collected,
        "fasting": "no" if request.get(13) == shared.NOT_FASTING else "",
    }


def _order_number(header: Segment, request: Segment) -> str:
    placer, filler = request.get(2), request.get(3)
    if _is_from_analyser(header):
        # OBR-2 is the tube's barcode. OBR-3 counts the day's samples, and starts again each day.
        return placer or ("" if _RACK_NUMBER.fullmatch(filler) else filler)
    return filler or placer


def _value(result: Segment) -> str:
    parts = result.repeats(5)[0]
    if result.get(2) in ("CE", "CWE", "CNE"):
        return shared.SNOMED_ANSWERS.get(parts[0]) or parts[1] or parts[8] or parts[0]
    if result.get(2) == "SN" and not parts[0].strip("<>=") and not any(parts[2:]):
        return parts[0] + parts[1]
    return "^".join(parts).rstrip("^")


def _test_message_fault(header: Segment) -> str:
    if header.get(11) in ("T", "D") and not settings.DEMO:
        return _("MSH-11 marks this as a test message, so its results are not stored.")
    return ""


def _fault(result: Segment) -> str:
    if result.get(11) not in _STATUSES:
        return _("OBX-11 must give the result's status, such as F for final.")
    if result.get(11) == "U" and not _value(result):
        return _("Preliminary results are not kept. Send the final result with its value.")
    if (
        len(result.repeats(5)) > 1
        or result.syntax.marks[4] in result.raw(5)
        or "^" in _value(result)
    ):
        return _("OBX-5 must hold one value, not a range, a ratio or a list.")
    return ""
