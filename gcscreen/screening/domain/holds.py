"""Why a row waits for a person."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from scoring.problems import Problem


class Hold(TextChoices):
    # fmt: off
    UNKNOWN_PATIENT = "unknown_patient", _("No patient has this ID.")
    UNKNOWN_SPECIMEN = "unknown_specimen", _(
        "This specimen ID fits no patient, or several. The row has no patient ID.")
    TWO_PATIENTS = "two_patients", _("Its IDs belong to more than one patient.")
    OTHERS_SPECIMEN = "others_specimen", _("Another patient is awaiting this specimen.")
    SOMEONE_ELSE = "someone_else", _(
        "This differs from the patient's record. Is it the same person?")
    ERASED = "erased", _("This person's details were erased.")
    NO_SCREENING = "no_screening", _(
        "None of this patient's screenings is waiting for this result.")
    TOO_LITTLE = "too_little", _(
        "No screening matches, and there is too little here to start one.")
    TWO_SCREENINGS = "two_screenings", _(
        "This could belong to more than one of the patient's screenings.")
    EARLY_GASTROSCOPY = "early_gastroscopy", _(
        "The gastroscopy is dated before the patient's first screening.")
    OTHER_RESULTS = "other_results", _(
        "The screening has other results already. Is this a correction?")
    SPECIMEN_ALONE = "specimen_alone", _(
        "It would replace results, and names only a specimen. The number may have been reused.")
    CORRECTED = "corrected", _(
        "The stored result is a correction. Only a correction can change it.")
    OLD_VALUE = "old_value", _("The record had this value before, and it was replaced.")
    OLD_DATE = "old_date", _("A screening had this date before, and it was corrected.")
    MOVED = "moved", _("The screening of this date was moved to another patient.")
    TRANSFERRED = "transferred", _(
        "This was sent to the patient's earlier clinic. Check that it is theirs.")
    FEWER_WARNINGS = "fewer_warnings", _(
        "This would remove a symptom or condition from the record.")
    MILDER_FINDING = "milder_finding", _(
        "The record holds a more severe finding for this gastroscopy.")
    NOTHING_TO_WITHDRAW = "nothing_to_withdraw", _("No screening holds the withdrawn result.")
    ORDER_CANCELLED = "order_cancelled", _(
        "The laboratory cancelled an order for this specimen. Attach this to withdraw its results.")
    REJECTED_TUBE = "rejected_tube", _(
        "This tube was rejected. Attach its results only if they can be trusted.")
    GIVEN_UP_TUBE = "given_up_tube", _(
        "This tube was given up. Attach its results only if they can be trusted.")
    OTHER_TUBE = "other_tube", _(
        "The screening has several tubes, taken in different ways. This may not be the latest.")
    NO_TUBE = "no_tube", _(
        "It names no clinic, and its number is on no tube, or on tubes of two clinics.")
    AFTER_UNDO = "after_undo", _("It relied on an import that was undone.")
    REMARK = "remark", _("A person must say what its remark means.")
    REFUSED = "refused", _("This row was refused.")
    OUTREACH = "outreach", _("Someone must check this outreach entry.")
    # fmt: on


# The row only lacks a screening, which it could start.
NO_SCREENING = (Hold.UNKNOWN_PATIENT, Hold.NO_SCREENING)
# No change to the record settles these: only a person does.
FINAL_HOLDS = (Hold.ERASED, Hold.OLD_VALUE, Hold.TRANSFERRED, Hold.REFUSED, Hold.OUTREACH)


class Unmatched(Problem):
    """A row that must wait for a person."""

    def __init__(self, hold: Hold, field: str = "") -> None:
        super().__init__(hold.label, field)
        self.hold = hold
