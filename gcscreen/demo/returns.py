"""Last quarter's return, and a screening that was entered after it had been submitted."""

from random import Random

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic, Role, Staff
from gcscreen.demo.people import draw
from gcscreen.reports.domain.periods import last_quarter
from gcscreen.reports.returns.submitted import submit
from gcscreen.screening.queries.selection import Selection
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.submit import submit_one


def submit_return(clinics: list[Clinic]) -> None:
    first, last = last_quarter(clinics[0].today())
    actor = Actor.of(Staff.objects.get(username=Role.ADMINISTRATOR).pk)
    submit(actor, Selection(clinics, first, last))
    person, blood, _has_cancer = draw(Random(20), last, in_pinyin=True)
    submit_one(actor, Change(clinics[0].pk, person | blood | {"patient_id": "SYNLATE"}))
