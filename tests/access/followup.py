from tests.access.rules import (
    ADMINISTRATOR,
    BEDSIDE,
    CLINICIAN,
    EVERYONE,
    MANAGERS,
    SEE_PATIENTS,
    Rule,
    about_a_screening,
)

EVERY_FIRST_ID = {"everyone": " ".join(map(str, range(1000)))}
URLS = {
    **dict.fromkeys(("print_letters", "letters_sent", "invitations_sent"), Rule(BEDSIDE, post={})),
    "print_invitations": Rule(BEDSIDE),
    "letter_wording": Rule(MANAGERS, lambda world: [world.clinic.pk, "missed"], is_owned=True),
    "home": Rule(EVERYONE),
    "worklist": Rule(SEE_PATIENTS, lambda world: ["urgent"]),
    "accept_in_bulk": Rule((CLINICIAN,), post={}),
    "results_to_give": Rule(BEDSIDE),
    "result_sheets": Rule(BEDSIDE, post=EVERY_FIRST_ID),
    "tell_together": Rule(BEDSIDE, post=EVERY_FIRST_ID | {"how": "phone"}),
    "tell": about_a_screening(BEDSIDE),
    "stationery": Rule(MANAGERS, lambda world: [world.clinic.pk], is_owned=True),
    "recall_intervals": Rule((ADMINISTRATOR,)),
    **dict.fromkeys(
        ("screening", "referral_letter", "letter", "result_sheet"), about_a_screening(SEE_PATIENTS)
    ),
    **dict.fromkeys(("decide", "acknowledge", "plan"), about_a_screening((CLINICIAN,))),
    **dict.fromkeys(
        ("book", "referral", "call", "close", "reopen", "hand_back"), about_a_screening(BEDSIDE)
    ),
    **dict.fromkeys(
        ("gastroscopy", "pathology", "interval_cancer", "treatment", "retract"),
        about_a_screening((CLINICIAN, *MANAGERS)),
    ),
}
