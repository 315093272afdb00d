from uuid import uuid4

from tests.access.rules import BEDSIDE, MANAGERS, Rule

URLS = {
    **dict.fromkeys(("outbox", "text_history", "failed_texts"), Rule(BEDSIDE)),
    **dict.fromkeys(("send_texts_again", "confirm_texts", "leave_texts"), Rule(BEDSIDE, post={})),
    "start_download": Rule(BEDSIDE, lambda world: [world.clinic.pk], is_owned=True, post={}),
    "finish_download": Rule(
        BEDSIDE, lambda world: [world.clinic.pk, uuid4()], is_owned=True, post={}
    ),
    "text_settings": Rule(MANAGERS, lambda world: [world.clinic.pk], is_owned=True),
}
