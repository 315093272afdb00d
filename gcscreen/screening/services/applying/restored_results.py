"""Giving back the results that a tube's rejection set aside, once it is retracted."""

from collections.abc import Collection
from itertools import pairwise

from gcscreen.screening.domain.codes import Cause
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
    if not (found := _set_aside(screening).get(retracted_id)):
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


def note_withdrawal(screening: ScreeningRecord, origin: Origin) -> None:
    """Results that are set aside are not in the score, so withdrawing them would leave no trace."""
    set_aside = _set_aside(screening)
    if any(entry.id in set_aside for entry in screening.entries.in_force()):
        screening.assess(screening.inputs, origin)


def _set_aside(screening: ScreeningRecord) -> dict[int | None, tuple[str, Values, Values]]:
    """By rejection: the tube's number and the inputs before and after. A withdrawal ends them."""
    found, before = {}, Values()
    for entry, following in pairwise(screening.entries):
        content, after = entry.content, following.content
        is_one_save = entry.is_derived and following.place == entry.place
        if isinstance(content, Assessed):
            before = content.inputs
        elif isinstance(content, Rejected) and isinstance(after, Assessed) and is_one_save:
            found[entry.id] = content.number, before, after.inputs
        if following.origin.cause is Cause.WITHDRAWAL:
            found.clear()
    return found


def _only(names: Collection[str], inputs: Values) -> Values:
    return {name: value for name, value in inputs.items() if name in names}
