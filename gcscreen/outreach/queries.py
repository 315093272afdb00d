"""What a clinic asks on paper. The printed form and the grid both follow this, in this order."""

from gcscreen.clinics.models import Clinic
from gcscreen.outreach.models import PaperQuestions
from scoring.fields import FIELDS, Field
from scoring.forms import DIET, LIFESTYLE, SAFETY, not_needed

# A yes to either makes a low result not routine.
USUAL_OPTIONAL = ("family_history", "precancerous_condition")


def optional_questions(clinic: Clinic) -> list[str]:
    chosen = PaperQuestions.objects.filter(clinic=clinic).first()
    return [name for name in LIFESTYLE if name in (chosen.names if chosen else USUAL_OPTIONAL)]


def paper_questions(clinic: Clinic) -> list[Field]:
    names = ("consent", *SAFETY, *DIET, *optional_questions(clinic), "fasting", "specimen_id")
    return [FIELDS[name] for name in names if name not in not_needed(clinic.scoring_rule)]
