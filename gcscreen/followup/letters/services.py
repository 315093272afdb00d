from collections.abc import Mapping

from gcscreen.clinics.access import Actor, Can
from gcscreen.followup.together import editing_each
from gcscreen.screening.domain.entries.notices import Letter, LetterSent


def record_sent(actor: Actor, letters: Mapping[int, Letter]) -> int:
    """`letters` are those that were printed, by screening ID. Twice in a day counts once."""
    with editing_each(actor, letters, Can.CONTACT) as followups:
        reached = [each for each in followups if each.may_contact]
        for each in reached:
            entries = each.screening.entries
            sent = LetterSent(on=each.today, letter=letters[each.screening.id or 0])
            if sent not in entries.of_kind(LetterSent):
                entries.add(sent)
    return len(reached)
