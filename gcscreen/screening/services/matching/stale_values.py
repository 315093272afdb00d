"""The one policy for a file, message or API call that may be older than the record.

A value that the record has held, and has since replaced, is left out. Unless it is plainly from an
earlier sample or a correction that was applied before, a person is asked about it as well.
"""

from typing import NamedTuple

from gcscreen.screening.domain.entries.findings import Finding
from gcscreen.screening.domain.field_groups import DETAILS, FINDINGS, REPORTS, RESULTS, answers_in
from gcscreen.screening.domain.holds import Hold, Unmatched
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.services.applying.remarks import ONLY_GROW
from gcscreen.screening.services.changes import Change, Statement
from gcscreen.screening.services.matching.past_values import Past, has_had, same
from gcscreen.screening.services.matching.which_tube import is_spare_number
from scoring.fields import Values
from scoring.rules import blood
from scoring.rules.assessment import is_alarming
from scoring.rules.choices import ticked
from scoring.rules.facts import risks_denied

# An old value of these fields changes no result, so nobody need look at it.
_HARMLESS = ("patient_id", "name", "phone", "language", "locality", "address", "specimen_id")


class Stale(NamedTuple):
    left_out: tuple[str, ...] = ()
    # One of them that a person should see.
    doubted: str = ""


def stale_values(
    patient: PatientRecord, screening: ScreeningRecord | None, statement: Statement, fresh: Values
) -> Stale:
    """`fresh` is what differs from the record. Raises Unmatched if none of it may be stored."""
    change, certain, doubted = statement.change, list[str](), list[str]()
    stamps, specimen = change.corrected, change.values.get("specimen_id", "")
    for name, value in fresh.items():
        # Better a second look at a symptom that was struck out than one that is lost.
        if name in REPORTS or name in ONLY_GROW or is_alarming({name: value}):
            continue
        if not _has_past(screening, name):
            continue
        past = Past(patient, screening, name, specimen)
        if past.has_later_sample or (name in stamps and past.was_applied(stamps[name], value)):
            certain.append(name)
        elif name not in stamps and value and past.has_held(value):
            (certain if name in _HARMLESS else doubted).append(name)
        elif past.last.value and not _may_replace(statement, past):
            raise Unmatched(Hold.OTHER_RESULTS, name)
        elif name in RESULTS and name not in stamps and past.is_corrected:
            raise Unmatched(Hold.CORRECTED, name)
    news = fresh.keys() - {*certain, *doubted}
    if "specimen_id" in certain:
        is_joined = screening and is_spare_number(screening, specimen)
        if not (is_joined or RESULTS.isdisjoint(news)):
            certain.remove("specimen_id")
        elif not answers_in(change.values):
            # What is said of an earlier sample, such as fasting, is not true of the later one.
            certain += [*doubted, *news.intersection(blood.SPOILED_BY)]
            doubted = []
    if screening and not change.corrects:
        _check_warnings_stay(screening, {name: fresh[name] for name in news})
    return Stale((*certain, *doubted), next(iter(doubted), ""))


def was_reported(screening: ScreeningRecord, change: Change) -> bool:
    """Whether this very finding came before, whatever has amended or retracted it since."""
    given = {name: change.values[name] for name in FINDINGS.intersection(change.values)}
    stamps = set(change.corrected.values())
    return bool(given) and any(
        given.items() <= _as_values(finding).items() and stamps <= set(origin.stamps)
        for finding, origin in screening.entries.with_origins(Finding)
    )


def to_withdraw(
    patient: PatientRecord, screening: ScreeningRecord, statement: Statement
) -> set[str] | None:
    """The results that a withdrawal takes from this screening. None if it never held them."""
    change, names, is_known = statement.change, set(), False
    specimen = change.values.get("specimen_id", "")
    for name, value in change.withdrawn.items():
        past = Past(patient, screening, name, specimen)
        is_current = same(name, past.last.value, value)
        if past.may_be_own(past.last):
            is_meant = past.is_own(past.last) or is_current or not value
        else:
            # The same sample may go by two numbers, as when its results came in a spreadsheet.
            is_meant = is_current and not has_had(screening, "specimen_id", specimen)
        is_done = past.was_applied(change.corrected.get(name, ""), "")
        if past.last.value and is_meant and not (is_done or past.is_newer_than(statement)):
            names.add(name)
        is_known |= any(each.value and past.may_be_own(each) for each in past.held)
    return names if names or is_known else None


def _may_replace(statement: Statement, past: Past) -> bool:
    """A row that has waited replaces nothing that was said since, or by its own import."""
    is_same_import = statement.import_id and past.last.origin.import_id == statement.import_id
    is_rival = is_same_import and past.name in RESULTS and not statement.change.corrects
    return not (is_rival or past.is_newer_than(statement))


def _has_past(screening: ScreeningRecord | None, name: str) -> bool:
    """False for most of a laboratory's rows, which only fill gaps."""
    if name in DETAILS:
        return True
    return screening is not None and (len(screening.entries) > 1 or name in screening.inputs)


def _as_values(finding: Finding) -> Values:
    return {"gastroscopy_date": str(finding.on), "finding": finding.finding or "", **finding.cancer}


def _check_warnings_stay(screening: ScreeningRecord, news: Values) -> None:
    for name in ("symptoms", "exclusions"):
        if name in news and not set(ticked(screening.inputs.get(name))) <= set(ticked(news[name])):
            raise Unmatched(Hold.FEWER_WARNINGS, name)
    if lost := risks_denied(screening.inputs, news):
        raise Unmatched(Hold.FEWER_WARNINGS, lost[0])
