from collections.abc import Collection
from datetime import datetime

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.followup import services
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.results.queries import has_an_old_sheet, is_good_news
from gcscreen.followup.together import editing_each
from gcscreen.screening.domain.codes import Telling
from scoring.problems import Problem


def tell(followup: FollowUp, note: str, *, how: str) -> None:
    if is_good_news(followup.state) and followup.unmatched_ids:
        raise Problem(_("Not recorded as told, because a row waits under Unmatched results"))
    if is_good_news(followup.state) and followup.phone_alarm_id:
        raise Problem(_("Not recorded as told, because answers from a phone hold an alarm symptom"))
    if how == Telling.SHEET and has_an_old_sheet(followup):
        raise Problem(_("Not recorded as told, because the printed sheet is out of date"))
    services.tell(followup, note, how=how)


def tell_each(
    actor: Actor, screening_ids: Collection[int], how: str, shown_at: datetime
) -> tuple[int, list[tuple[FollowUp, str]]]:
    """Returns how many were marked, and each one that was refused, with the reason."""
    told, refused = 0, []
    with editing_each(actor, screening_ids, Can.CONTACT) as followups:
        for followup in followups:
            try:
                if followup.has_changed_since(shown_at):
                    raise Problem(_("Not recorded as told, because the record has changed"))
                if followup.to_tell:
                    tell(followup, "", how=how)
                    told += 1
            except Problem as problem:
                refused.append((followup, str(problem)))
    return told, refused
