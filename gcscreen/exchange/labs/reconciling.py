"""What was sent, set against the record: no repeat undoes a correction or a later sample."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from gcscreen.clinics.models import Clinic
from gcscreen.exchange.labs.history import (
    Held,
    History,
    has_had_finding,
    has_had_specimen,
    same,
    timeline,
)
from gcscreen.exchange.labs.sent import Sent
from gcscreen.screening.changes import Change
from gcscreen.screening.chart import Case, Chart
from gcscreen.screening.matching import FINDINGS, RESULTS
from scoring.fields import Record
from scoring.problems import Problem

CHUNK = 2000
# These say whose values they are, so the write path must see them as they were sent.
_KEYS = {"patient_id", "specimen_id", "screening_date", "age"}
# A stored result that would go on deciding the score after the one that it rests on has changed.
_RESTS_ON = {"pg1": "pg_ratio", "pg2": "pg_ratio", "hp_igg_other": "hp_igg"}


class Read(NamedTuple):
    """With problems it is refused. With no values there is nothing to store."""

    change: Change
    problems: Sequence[Problem] = ()
    notes: Sequence[str] = ()


def reconciled(clinic: Clinic, sent: Sequence[Sent]) -> Iterator[Read]:
    """One for each, after one of its own for any results that it withdraws."""
    for start in range(0, len(sent), CHUNK):
        chunk = sent[start : start + CHUNK]
        history = History(clinic, [each.values for each in chunk])
        for each in chunk:
            yield from _reads(clinic, each, history.candidates(each.values))


def _reads(clinic: Clinic, sent: Sent, candidates: list[tuple[Chart, Case]]) -> Iterator[Read]:
    change = Change(
        clinic.pk, sent.values, sent.number, note=_reason(sent), corrects=bool(sent.amended)
    )
    if sent.problems:
        yield Read(change, sent.problems, sent.notes)
        return
    if sent.withdrawn:
        yield _withdrawal(sent, change, candidates)
    if (sent.withdrawn or sent.notes) and RESULTS.isdisjoint(sent.values):
        if sent.notes:
            yield Read(change._replace(values={}), notes=sent.notes)
        return
    repeated = [pair for pair in candidates if has_had_finding(pair[1], sent.values)]
    pairs = repeated or candidates
    yield _news(sent, change, *pairs[0]) if len(pairs) == 1 else Read(change, notes=sent.notes)


def _reason(sent: Sent) -> str:
    if sent.reason or not sent.amended:
        return sent.reason
    stamps = "".join(f" [{stamp}]" for stamp in dict.fromkeys(sent.amended.values()) if stamp)
    is_withdrawal = sent.amended.keys() == sent.withdrawn.keys()
    what = _("Withdrawn by the sender.") if is_withdrawal else _("Corrected by the sender.")
    return what + stamps


def _news(sent: Sent, change: Change, chart: Chart, case: Case) -> Read:
    values, notes, is_news = {}, list(sent.notes), False
    is_old_finding = has_had_finding(case, sent.values) and not sent.amended
    for name, value in sent.values.items():
        past = timeline(chart, case, name)
        last = past[-1] if past else Held("")
        if name in FINDINGS and is_old_finding:
            continue
        if name in _KEYS or (same(name, last.value, value) and _is_its_sample(sent, last)):
            values[name] = value
        elif _is_outdated(sent, name, past):
            notes.append(f"{name}: {_('Replaced since it was first sent, so not stored again.')}")
        elif name not in sent.amended and last.value and last.note and _is_named(sent, last):
            message = _("The stored result is a correction. Only a correction can change it.")
            return Read(change, [Problem(message, name)])
        else:
            values[name], is_news = value, True
            if name in sent.amended and last.value and _RESTS_ON.get(name) in case.inputs:
                values.setdefault(_RESTS_ON[name], "")
            if name in sent.amended and name == "hp_igg_other" and "hp_igg" in case.inputs:
                values.setdefault("hp_igg", "")
    specimen = sent.values.get("specimen_id")
    is_repeat = len(values) < len(sent.values) or has_had_specimen(chart, case, specimen)
    is_new_key = (specimen and not has_had_specimen(chart, case, specimen)) or (
        "age" in values and values["age"] != case.inputs["age"]
    )
    if is_repeat and not (is_news or is_new_key):
        patient = {"patient_id": chart.details["patient_id"]}
        return Read(Change(change.clinic_id, patient, change.ref, case.id), notes=notes)
    return Read(change._replace(values=values), notes=notes)


def _is_outdated(sent: Sent, name: str, past: list[Held]) -> bool:
    own = [held for held in past if _is_its_sample(sent, held)]
    if any(_is_named(sent, held) for held in own) and not _is_its_sample(sent, past[-1]):
        return True
    if name in sent.amended:
        return _was_applied(sent, name, past)
    return any(same(name, held.value, sent.values[name]) for held in own)


def _withdrawal(sent: Sent, change: Change, candidates: list[tuple[Chart, Case]]) -> Read:
    holders = [
        (case, erased) for chart, case in candidates if (erased := _erased(sent, chart, case))
    ]
    if len(holders) > 1:
        message = _("More than one screening holds this result. Withdraw it on the patient's page.")
        return Read(change, [Problem(message, "specimen_id")])
    if not holders:
        return Read(
            change._replace(values={}), notes=[_("No screening holds the withdrawn result.")]
        )
    case, erased = holders[0]
    return Read(change._replace(values=erased, screening_id=case.id))


def _erased(sent: Sent, chart: Chart, case: Case) -> Record:
    names = set()
    for name in sent.withdrawn.keys() & case.inputs.keys():
        past, value = timeline(chart, case, name), sent.withdrawn[name]
        may_be = _is_its_sample(sent, past[-1]) and (not value or same(name, past[-1].value, value))
        if (may_be or _is_named(sent, past[-1])) and not _was_applied(sent, name, past):
            names.add(name)
    if not names.isdisjoint(("pg1", "pg2")) and "pg_ratio" in case.inputs:
        names.add("pg_ratio")
    return dict.fromkeys(sorted(names), "")


def _is_named(sent: Sent, held: Held) -> bool:
    return held.specimen == sent.values.get("specimen_id")


def _is_its_sample(sent: Sent, held: Held) -> bool:
    """Whether nothing says that the held value is another sample's."""
    return not held.specimen or "specimen_id" not in sent.values or _is_named(sent, held)


def _was_applied(sent: Sent, name: str, past: list[Held]) -> bool:
    stamp = sent.amended[name]
    return bool(stamp) and any(f"[{stamp}]" in held.note for held in past)
