"""Which tube a result is from, and whether it may be scored without a person's word."""

from collections.abc import Collection
from datetime import date

from gcscreen.screening.domain.entries.moves import Joined
from gcscreen.screening.domain.entries.tubes import Rejected
from gcscreen.screening.domain.holds import Hold, Unmatched
from gcscreen.screening.domain.patient_record import ScreeningRecord
from gcscreen.screening.domain.tubes import TubeStatus, tubes_of
from gcscreen.screening.services.changes import Change, Statement
from gcscreen.screening.services.matching.past_values import has_had
from scoring.fields import Values
from scoring.rules.assessment import SAMPLE_QUESTIONS
from scoring.rules.blood import BLOOD_JOINS_WITHIN_DAYS, MARKERS, has_blood, spoilers


def from_its_tube(screening: ScreeningRecord, change: Change) -> Change:
    """Results are scored with the answers given for their own tube. Raises Unmatched."""
    if change.assumes_sound:
        change = _as_said_at_the_draw(screening, change)
    values = change.values
    if len(screening.entries) == 1 or change.is_edit or change.is_whole or not has_blood(values):
        return change
    tubes = tubes_of(screening)
    if not any(tube.is_tracked for tube in tubes) or is_repeat(screening, values):
        return change
    named, current = tubes.numbered(values.get("specimen_id", "")), tubes.current
    tube = named or (None if "specimen_id" in values else current)
    # A result that names no tube of ours could be from any that was drawn.
    possible = [named] if named else tubes
    is_mixed = current and any(
        each.conditions != current.conditions and (current.was_drawn_later or not each.is_reported)
        for each in possible
    )
    if change.by_hand:
        return change.but(values=named.conditions | values) if named and is_mixed else change
    if tube and tube.status is TubeStatus.REJECTED:
        raise Unmatched(Hold.REJECTED_TUBE, "specimen_id")
    if tube and tube.ended and not tube.is_reported:
        raise Unmatched(Hold.GIVEN_UP_TUBE, "specimen_id")
    if is_mixed:
        raise Unmatched(Hold.OTHER_TUBE, "specimen_id")
    return change


def _as_said_at_the_draw(screening: ScreeningRecord, change: Change) -> Change:
    """What is assumed of a whole file never overrules the answers for the sample itself."""
    inputs, values = screening.inputs, change.values
    stored = values.keys() & MARKERS & inputs.keys()
    is_new_sample = stored and not is_repeat(screening, {name: values[name] for name in stored})
    if is_new_sample and not awaits(screening, inputs.get("specimen_id", "")):
        return change
    spoiled = SAMPLE_QUESTIONS.intersection(spoilers(inputs))
    return change.but(values=values | {name: inputs[name] for name in spoiled})


def note_rejection(screening: ScreeningRecord, statement: Statement, today: date) -> None:
    """Any results that the tube has given leave the score."""
    change, number = statement.change, statement.change.values.get("specimen_id", "").upper()
    known = {each.number for each, _origin in screening.entries.with_origins(Rejected)}
    # A file that is sent again undoes no retraction.
    if not change.rejects or (number in known and not change.by_hand):
        return
    tube, inputs = tubes_of(screening).numbered(number), screening.inputs
    rejected = Rejected(on=today, number=number, reason=change.rejects)
    screening.entries.add(rejected, statement.origin())
    given = tube.inputs.items() if tube and tube.is_reported else ()
    if spoiled := {name for name, value in given if name in MARKERS and inputs.get(name) == value}:
        rest = {name: value for name, value in inputs.items() if name not in spoiled}
        screening.assess(rest, statement.origin())


def is_repeat(screening: ScreeningRecord, values: Values) -> bool:
    """Whether the screening has had all of these results before."""
    results = [name for name in MARKERS if name in values]
    return bool(results) and all(has_had(screening, name, values[name]) for name in results)


def awaits(screening: ScreeningRecord, number: str) -> bool:
    tube = tubes_of(screening).numbered(number)
    return bool(tube and tube.is_outstanding)


def is_spare_number(screening: ScreeningRecord, number: str) -> bool:
    """Whether a joined screening had it, and no result is still to come under it."""
    spare = (each.not_used.get("specimen_id", "") for each in screening.entries.of_kind(Joined))
    return number.upper() in map(str.upper, spare) and not awaits(screening, number)


def likeliest(holders: Collection[ScreeningRecord], change: Change) -> list[ScreeningRecord]:
    """Of screenings whose tubes share a number, those that a result could be for.

    A laboratory may start its numbers again each year. The newest tube takes the result only if
    the others are old and none of them is outstanding.
    """
    values, number = change.values, change.values.get("specimen_id", "")
    if len(holders) < 2 or change.corrects or not has_blood(values):
        return list(holders)
    *older, newest = sorted(holders, key=lambda each: each.date)
    if (newest.date - older[-1].date).days <= BLOOD_JOINS_WITHIN_DAYS:
        return list(holders)
    if repeated := [each for each in holders if is_repeat(each, values)]:
        # One result may be the same by chance.
        return repeated if len(values.keys() & MARKERS) > 1 else list(holders)
    is_alone = awaits(newest, number) and not any(awaits(each, number) for each in older)
    return [newest] if is_alone else list(holders)
