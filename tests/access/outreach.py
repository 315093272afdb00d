from tests.access.rules import BEDSIDE, MANAGERS, PUBLIC, SEE_PATIENTS, Rule
from tests.outreach.devices import held_row


def _held(world):
    return [held_row(world.clinic).pk]


URLS = {
    **dict.fromkeys(("outreach", "outreach_send", "outreach_file"), Rule(BEDSIDE)),
    "outreach_worker": Rule(PUBLIC),
    "outreach_held": Rule(BEDSIDE, _held, is_owned=True),
    "outreach_discard": Rule(BEDSIDE, _held, is_owned=True, post={}),
    "outreach_symptoms": Rule(BEDSIDE, _held, is_owned=True, post={}),
    "blank_questionnaire": Rule(SEE_PATIENTS),
    **dict.fromkeys(("paper_forms", "print_paper_forms", "paper_grid"), Rule(BEDSIDE)),
    "whose_paper_form": Rule(BEDSIDE, post={}),
    "paper_questions": Rule(MANAGERS, lambda world: [world.clinic.pk], is_owned=True),
}
