"""A link for a patient's phone, from the nurse's half-filled form to its confirmation."""

import secrets
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.screening.models import Questionnaire, QueueCode
from gcscreen.screening.queries.questionnaires import waiting
from scoring.fields import Values
from scoring.problems import Problem

LINK_LIFETIME = timedelta(hours=1)
DISCARDS_KEPT_FOR = timedelta(days=30)
# Anyone who has seen a lasting code can answer, so what it brings has limits.
QUEUE_KEPT_FOR = timedelta(days=60)
LONGEST_QUEUE = 3000


def start(clinic: Clinic, typed: Values, earlier_screening_id: int | None) -> Questionnaire:
    return Questionnaire.objects.create(
        token=secrets.token_urlsafe(16),
        clinic=clinic,
        expires_at=timezone.now() + LINK_LIFETIME,
        typed=typed,
        earlier_screening_id=earlier_screening_id,
    )


def answer(link: Questionnaire, answers: Values) -> bool:
    """Whether the link holds these answers. It takes only the first, which may be sent twice."""
    stored, now = Questionnaire.objects.filter(pk=link.pk), timezone.now()
    stored.filter(answered_at=None, expires_at__gt=now).update(answers=answers, answered_at=now)
    return answers in stored.values_list("answers", flat=True)


def make_code(clinic: Clinic) -> QueueCode:
    token = secrets.token_urlsafe(16)
    return QueueCode.objects.get_or_create(clinic=clinic, defaults={"token": token})[0]


def revoke_code(clinic: Clinic, token: str) -> None:
    """Answers that have come stay. A page that is out of date cannot revoke a newer code."""
    QueueCode.objects.filter(clinic=clinic, token=token).delete()


def join_queue(clinic: Clinic, answers: Values) -> None:
    """Raises Problem if the queue is full."""
    if waiting([clinic]).filter(answers=answers).exists():
        return
    if waiting([clinic]).count() >= LONGEST_QUEUE:
        raise Problem(_("No more answers can be taken now. A nurse will ask you the questions."))
    now = timezone.now()
    Questionnaire.objects.create(
        token=secrets.token_urlsafe(16),
        clinic=clinic,
        expires_at=now,
        answers=answers,
        answered_at=now,
        is_from_queue=True,
    )


def discard(actor: Actor, link: Questionnaire, reason: str) -> None:
    """Only a clinician has the last word on an alarm symptom."""
    link.discarded_at, link.discarded_by_id = timezone.now(), actor.user_id
    link.discard_reason = reason
    link.awaits_clinician = link.is_urgent and not actor.can(Can.DECIDE, link.clinic_id)
    link.save()


def restore(link: Questionnaire) -> None:
    link.discarded_at = link.discarded_by = None
    link.discard_reason, link.awaits_clinician = "", False
    link.save()


def forget_old(**_signal: object) -> None:
    now = timezone.now()
    unused = Q(answered_at=None, expires_at__lt=now)
    discarded = Q(discarded_at__lt=now - DISCARDS_KEPT_FOR, awaits_clinician=False)
    Questionnaire.objects.filter(unused | discarded).delete()
    old = Questionnaire.objects.filter(is_from_queue=True, answered_at__lt=now - QUEUE_KEPT_FOR)
    old.filter(pk__in=[each.pk for each in old if not each.is_urgent]).delete()
