"""Giving back the results that a tube's rejection set aside, once it is retracted."""

from collections.abc import Collection
from itertools import pairwise

from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.entries.tubes import Rejected
from gcscreen.screening.domain.patient_record import Origin, ScreeningRecord
from gcscreen.screening.domain.tubes import tubes_of
from scoring.fields import Values
from scoring.rules.blood import MARKERS, SPOILED_BY, has_blood

_TUBE = ("specimen_id", *SPOILED_BY)
_SAMPLE = (*_TUBE, *MARKERS)


def restore_results(screening: ScreeningRecord, retracted_id: int, origin: Origin) -> None:
    """They never replace later results, and are never scored with another tube's answers."""
    if not (found := _rejection(screening, retracted_id)):
        return
    (number, before, after), now = found, screening.inputs
    if has_blood(now):
        if _only(_SAMPLE, now) == _only(_SAMPLE, after):
            screening.assess(now | _only(MARKERS, before), origin)
        return
    tubes = tubes_of(screening)
    # The number of an only tube may have been corrected since.
    if tube := tubes[0] if len(tubes) == 1 else tubes.numbered(number):
        rest = _only(now.keys() - _TUBE, now)
        screening.assess(rest | _only(_TUBE, tube.inputs) | _only(MARKERS, before), origin)


def _rejection(screening: ScreeningRecord, entry_id: int) -> tuple[str, Values, Values] | None:
    """The tube's number and the inputs before and after, if that entry set results aside."""
    before = Values()
    for entry, following in pairwise(screening.entries):
        content, after = entry.content, following.content
        if isinstance(content, Assessed):
            before = content.inputs
        elif entry.id == entry_id and isinstance(content, Rejected) and isinstance(after, Assessed):
            is_its_own = entry.is_derived and following.place == entry.place
            return (content.number, before, after.inputs) if is_its_own else None
    return None


def _only(names: Collection[str], inputs: Values) -> Values:
    return {name: value for name, value in inputs.items() if name in names}
