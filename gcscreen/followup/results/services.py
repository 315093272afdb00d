from collections.abc import Collection
from datetime import datetime

from gcscreen.clinics.access import Actor, Can
from gcscreen.followup import services
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.together import editing_each


def tell_each(
    actor: Actor, screening_ids: Collection[int], how: str, shown_at: datetime
) -> tuple[int, list[FollowUp]]:
    """Returns how many were marked, and those whose news is no longer what was shown."""
    told, changed = 0, []
    with editing_each(actor, screening_ids, Can.CONTACT) as followups:
        for followup in followups:
            if followup.has_changed_since(shown_at):
                changed.append(followup)
            elif followup.to_tell:
                services.tell(followup, "", how=how)
                told += 1
    return told, changed
