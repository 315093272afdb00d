"""What a clinic asks on paper. The printed form and the grid both follow this, in this order."""

from gcscreen.clinics.models import Clinic
from gcscreen.outreach.models import PaperQuestions
from gcscreen.screening.forms.intake import SAMPLE
from scoring.fields import FIELDS, Field
from scoring.forms import DIET, LIFESTYLE, SAFETY, not_needed
from scoring.rules.facts import RISKS


def optional_questions(clinic: Clinic) -> list[str]:
    """Until the clinic chooses: those whose answer can change what is done."""
    chosen = PaperQuestions.objects.filter(clinic=clinic).first()
    return [name for name in LIFESTYLE if name in (chosen.names if chosen else RISKS)]


def paper_questions(clinic: Clinic) -> list[Field]:
    names = ("consent", *SAFETY, *DIET, *optional_questions(clinic), *SAMPLE)
    return [FIELDS[name] for name in names if name not in not_needed(clinic.scoring_rule)]
