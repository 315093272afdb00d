"""The codes that entries store, with their words."""

from collections.abc import Iterable
from re import escape
from typing import Annotated

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from msgspec import Meta

from scoring import options
from scoring.rules.findings import HIGHEST_EGGIM, KIMURA_TAKEMOTO, NEOPLASIA


class Cause(TextChoices):
    """Why a value was changed, where the reason is not one that somebody typed."""

    CORRECTION = "correction", _("Corrected")
    WITHDRAWAL = "withdrawal", _("Withdrawn by the sender")
    ATTACHED = "attached", _("Attached from the waiting list")
    REPEAT_SAMPLE = "repeat_sample", _("Repeat sample")
    DRAWN = "drawn", _("Asked when the blood was drawn")
    EARLIER_RECORDS = "earlier_records", _("From the patient's earlier records")
    MERGE = "merge", _("Two records were joined")
    UNDO = "undo", _("Import undone")


class ReferralStatus(TextChoices):
    REFERRED = "referred", _("Referred")
    BOOKED = "booked", _("Booked")
    ATTENDED = "attended", _("Attended")
    MISSED = "missed", _("Missed")
    DECLINED = "declined", _("Declined by the patient")
    CANCELLED = "cancelled", _("Cancelled")


class ClosureReason(TextChoices):
    REFUSED = "refused", _("Does not want follow-up")
    UNREACHABLE = "unreachable", _("Cannot be reached")
    MOVED = "moved", _("Moved away, or followed up elsewhere")
    DIED = "died", _("Died")
    IN_ERROR = "in_error", _("Entered in error")


class PlanAction(TextChoices):
    GASTROSCOPY = "gastroscopy", _("Recall for gastroscopy")
    SCREENING = "screening", _("Recall for screening")
    DISCHARGE = "discharge", _("Discharge")


class CallOutcome(TextChoices):
    AGREED = "agreed", _("Agreed to come")
    CALL_BACK = "call_back", _("Asked to be called back")
    INFORMED = "informed", _("Told the result")
    NO_ANSWER = "no_answer", _("No answer")
    WRONG_NUMBER = "wrong_number", _("Wrong number")
    UNWILLING = "unwilling", _("Unwilling for now")
    DECLINED = "declined", _("Declined the gastroscopy")
    REFUSED = "refused", _("Declined further screening")
    CANCELLED = "cancelled", _("The promised call is no longer needed")


class Telling(TextChoices):
    IN_PERSON = "in_person", _("In person")
    PHONE = "phone", _("By phone")
    SHEET = "sheet", _("Result sheet handed over or sent")
    OTHER = "other", _("Through a relative, village doctor or employer")


class News(TextChoices):
    """What a patient has still to be told."""

    RESULT = "result", _("Result")
    APPOINTMENT = "appointment", _("Change of appointment")
    BOTH = "both", _("Result and appointment")


class WhyUnbooked(TextChoices):
    ASKED = "asked", _("Another time is needed")
    UNIT_CLOSED = "unit_closed", _("The unit has cancelled the session")
    PLACE_LOST = "place_lost", _("Its place in the diary was given up meanwhile")


class Care(TextChoices):
    """How another clinic is following a person up, with the most pressing first."""

    TREATMENT = "treatment", _("awaiting treatment")
    REFERRAL = "referral", _("an open referral")
    SURVEILLANCE = "surveillance", _("surveillance")


class BiopsySite(TextChoices):
    ANTRUM = "antrum", _("Antrum")
    ANGULUS = "angulus", _("Angulus")
    CORPUS = "corpus", _("Corpus")
    CARDIA = "cardia", _("Cardia or fundus")
    OESOPHAGUS = "oesophagus", _("Oesophagus")
    LESION = "lesion", _("A lesion")


class LesionSite(TextChoices):
    OESOPHAGUS = "oesophagus", _("Oesophagus")
    CARDIA = "cardia", _("Cardia or fundus")
    CORPUS = "corpus", _("Corpus")
    ANGULUS = "angulus", _("Angulus")
    ANTRUM = "antrum", _("Antrum")
    PYLORUS = "pylorus", _("Pylorus")
    DUODENUM = "duodenum", _("Duodenum")


class Sedation(TextChoices):
    NONE = "none", _("No sedation")
    CONSCIOUS = "conscious", _("Conscious sedation")
    DEEP = "deep", _("Deep sedation or anaesthesia")


class Obstacle(TextChoices):
    NOT_TOLERATED = "not_tolerated", _("Not tolerated")
    POOR_VIEW = "poor_view", _("Food, fluid or blood hid the view")
    NARROWING = "narrowing", _("A narrowing could not be passed")
    OTHER = "other", _("Another reason")


class Complication(TextChoices):
    NONE = "none", _("No complications")
    BLEEDING = "bleeding", _("Bleeding")
    PERFORATION = "perforation", _("Perforation")
    CARDIORESPIRATORY = "cardiorespiratory", _("Heart or breathing problem")
    OTHER = "other", _("Another complication")


class Tumour(TextChoices):
    T1A = "T1a"
    T1B = "T1b"
    T2 = "T2"
    T3 = "T3"
    T4A = "T4a"
    T4B = "T4b"

    @property
    def stage(self) -> str:
        """T1 is confined to the mucosa (a) or submucosa (b)."""
        return "early" if self in (Tumour.T1A, Tumour.T1B) else "advanced"


class Nodes(TextChoices):
    N0 = "N0"
    N1 = "N1"
    N2 = "N2"
    N3 = "N3"


class Metastasis(TextChoices):
    M0 = "M0"
    M1 = "M1"


class Vienna(TextChoices):
    NONE = "1", _("1: no neoplasia")
    INDEFINITE = "2", _("2: indefinite for neoplasia")
    LOW_GRADE = "3", _("3: low-grade neoplasia")
    HIGH_GRADE = "4.1", _("4.1: high-grade neoplasia")
    NON_INVASIVE = "4.2", _("4.2: high-grade, non-invasive carcinoma")
    SUSPICIOUS = "4.3", _("4.3: high-grade, suspicious for invasion")
    INTRAMUCOSAL = "4.4", _("4.4: intramucosal carcinoma")
    SUBMUCOSAL = "5", _("5: carcinoma with submucosal invasion")


class TreatmentKind(TextChoices):
    ENDOSCOPIC = "endoscopic", _("Endoscopic resection")
    SURGERY = "surgery", _("Surgery")
    ONCOLOGY = "oncology", _("Chemotherapy or radiotherapy")
    PALLIATIVE = "palliative", _("Palliative care")
    NONE = "none", _("No treatment")


LONGEST_NAME = 60
DECISIONS = {"refer": _("Refer for gastroscopy"), "no_gastroscopy": _("No gastroscopy")}
SUSPECTED_CANCER = "suspected_cancer"
# Only histology can say that a lesion is neoplasia.
SEEN = {
    **{code: label for code, label in reversed(options.FINDINGS.items()) if code not in NEOPLASIA},
    SUSPECTED_CANCER: _("Suspected cancer"),
}
SCORES = {"0": _("0: none"), "1": _("1: mild"), "2": _("2: moderate"), "3": _("3: severe")}
ALSO_FOUND = {
    "oesophageal_cancer": options.FINDINGS["oesophageal_cancer"],
    "oesophageal_high_grade": options.FINDINGS["oesophageal_high_grade"],
    "oesophageal_low_grade": options.FINDINGS["oesophageal_low_grade"],
    "barretts_oesophagus": options.FINDINGS["barretts_oesophagus"],
    "intestinal_metaplasia": _("Intestinal metaplasia, not scored"),
    "atrophic_gastritis": _("Atrophic gastritis, not scored"),
}


def _one_of(codes: Iterable[str]) -> Meta:
    return Meta(pattern=rf"\A(?:{'|'.join(map(escape, codes))})\Z")


# These codes belong to `scoring`, where files and the API use them too.
FindingCode = Annotated[str, _one_of(options.FINDINGS)]
SeenCode = Annotated[str, _one_of([*options.FINDINGS, SUSPECTED_CANCER])]
AntibodyCode = Annotated[str, _one_of(options.ANTIBODY)]
HpMethodCode = Annotated[str, _one_of(options.HP_METHODS)]
YesNoCode = Annotated[str, _one_of(options.YES_NO)]
StageCode = Annotated[str, _one_of(options.CANCER_STAGES)]
SiteCode = Annotated[str, _one_of(options.CANCER_SITES)]
LaurenCode = Annotated[str, _one_of(options.LAUREN_TYPES)]
RecommendationCode = Annotated[str, _one_of(options.RECOMMENDATIONS)]
GastritisScore = Annotated[int, Meta(ge=0, le=len(SCORES) - 1)]
KimuraTakemoto = Annotated[str, _one_of(KIMURA_TAKEMOTO)]
Eggim = Annotated[int, Meta(ge=0, le=HIGHEST_EGGIM)]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Count = Annotated[int, Meta(ge=0, le=999)]
