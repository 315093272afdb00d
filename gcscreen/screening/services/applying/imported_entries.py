"""Entries that come with a change, from another site's export."""

from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.entries.base import Content
from gcscreen.screening.domain.patient_record import Origin, PatientRecord, ScreeningRecord
from gcscreen.screening.services.changes import Change, Noted
from gcscreen.screening.services.matching.past_values import differing
from scoring.fields import CARRIED, Values
from scoring.rules.registry import VERSIONS


def relive(screening: ScreeningRecord, change: Change, inputs: Values, origin: Origin) -> Values:
    """Add a new screening's history in order, so that each decision follows its own score."""
    if not change.entries or not isinstance(change.entries[0].content, Assessed):
        return inputs
    for noted in change.entries:
        content = noted.content
        if isinstance(content, Assessed):
            screening.assess(content.inputs, _with(noted, origin), VERSIONS[content.result.rule])
        elif not content.is_about_person:
            screening.entries.add(content, _with(noted, origin))
    latest = {name: value for name, value in screening.inputs.items() if name not in CARRIED}
    return (
        inputs if differing(latest, inputs) or latest.keys() - inputs.keys() else screening.inputs
    )


def add_missing(
    patient: PatientRecord, screening: ScreeningRecord, change: Change, origin: Origin
) -> None:
    held = [] if change.is_exact else [*screening.entries, *patient.entries]
    acts = (each.content for each in held if each.content.is_exported and _is_act(each.content))
    known = [_as_exported(content) for content in acts] if change.entries else []
    for noted in change.entries:
        if _is_act(noted.content) and _as_exported(noted.content) not in known:
            entries = patient.entries if noted.content.is_about_person else screening.entries
            entries.add(noted.content, _with(noted, origin))


def _as_exported(content: Content) -> tuple:
    """Without what only this site knows, so that its own export adds nothing."""
    return content.kind(), content.exported()


def _is_act(content: object) -> bool:
    return not isinstance(content, Assessed)


def _with(noted: Noted, origin: Origin) -> Origin:
    return origin._replace(note=noted.note, cause=noted.cause)
