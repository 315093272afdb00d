import secrets
from datetime import timedelta

from django.utils import timezone

from gcscreen.screening.models import Questionnaire
from gcscreen.screening.services.questionnaires import make_code
from tests.access.rules import (
    ADMINISTRATOR,
    BEDSIDE,
    EVERYONE,
    MANAGERS,
    PUBLIC,
    SEE_PATIENTS,
    Rule,
    about_a_screening,
)


def link(world, **answered):
    expires_at = timezone.now() + timedelta(hours=1)
    return Questionnaire.objects.create(
        token=secrets.token_urlsafe(16), clinic=world.clinic, expires_at=expires_at, **answered
    )


def answered(world):
    return [link(world, answers={"name": "Li Na"}, answered_at=timezone.now()).pk]


URLS = {
    "set_language": Rule(PUBLIC, post={"language": "en"}),
    "calculator": Rule(EVERYONE),
    "preview": Rule(EVERYONE, post={"age": "55"}),
    "search": Rule(SEE_PATIENTS, post={"query": "Ouyang"}),
    "intake": Rule(BEDSIDE),
    "start_questionnaire": Rule(BEDSIDE, post={}),
    "questionnaire_code": Rule(BEDSIDE, lambda world: [link(world).pk], is_owned=True),
    "confirm_questionnaire": Rule(BEDSIDE, answered, is_owned=True),
    "discard_questionnaire": Rule(BEDSIDE, answered, is_owned=True),
    "restore_questionnaire": Rule(BEDSIDE, answered, is_owned=True, post={}),
    "answer_questionnaire": Rule(PUBLIC, lambda world: [link(world).token]),
    "queue": Rule(BEDSIDE, lambda world: answered(world)[:0]),
    "queue_code": Rule(BEDSIDE),
    "discard_from_queue": Rule(BEDSIDE, post={}),
    "join_queue": Rule(PUBLIC, lambda world: [make_code(world.clinic).token]),
    "screen_again": about_a_screening(BEDSIDE),
    "correct": about_a_screening(BEDSIDE),
    "blood": about_a_screening(SEE_PATIENTS),
    "repeat_blood": about_a_screening(SEE_PATIENTS),
    "consent": about_a_screening(BEDSIDE),
    "further_ids": about_a_screening(BEDSIDE),
    "move": about_a_screening(MANAGERS),
    "transfer": about_a_screening(MANAGERS),
    "erase_unscreened": Rule((ADMINISTRATOR,), lambda world: [world.screening.patient_id]),
    "transfers": Rule(MANAGERS),
    "transfer_many": Rule(MANAGERS),
    "merge": about_a_screening(MANAGERS),
    "link": about_a_screening(MANAGERS),
    "unlink": about_a_screening(MANAGERS),
    "erase": about_a_screening((ADMINISTRATOR,)),
}
