import json

from gcscreen.research.models import Fit
from gcscreen.research.services import put_into_use
from tests.access.rules import ADMINISTRATOR, Rule
from tests.people import make_staff
from tests.research.files import POINTS

ONLY = (ADMINISTRATOR,)


def model(world):
    return [put_into_use(json.dumps(POINTS).encode(), make_staff(ADMINISTRATOR, None).pk).pk]


def fit(world):
    made = Fit.objects.create(
        options={"name": "Ours"},
        started_by=make_staff(ADMINISTRATOR, None),
        model_file=json.dumps(POINTS),
        report="<p>Report</p>",
    )
    return [made.pk]


URLS = {
    "models": Rule(ONLY),
    "model_file": Rule(ONLY, model),
    "withdraw_model": Rule(ONLY, model, post={}),
    "fits": Rule(ONLY),
    "fit": Rule(ONLY, fit),
    "fit_model_file": Rule(ONLY, fit),
    "fit_report": Rule(ONLY, fit),
    "use_fit": Rule(ONLY, fit, post={}),
}
