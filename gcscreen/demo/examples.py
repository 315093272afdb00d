"""A synthetic patient for each worklist, so that none is empty by chance."""

from collections.abc import Iterator
from datetime import timedelta
from random import Random
from typing import Any

from gcscreen.clinics.models import Clinic
from gcscreen.demo.people import draw
from gcscreen.screening.domain.entries import KINDS
from gcscreen.screening.services.changes import Change, Noted

# 11 points: one short of referral.
_BORDERLINE = {
    "sex": "male", "symptoms": "none", "exclusions": "none",
    "acid_suppressant": "no", "pickled_food": "occasional", "fried_food": "occasional",
    "pg1": "98.5", "pg2": "9.7", "g17": "3.12", "hp_igg": "14.0", "fasting": "yes",
}  # fmt: skip


def examples(random: Random, clinic: Clinic) -> Iterator[Change]:
    today = clinic.today()

    def entry(kind: str, **data: Any) -> Noted:
        return Noted(KINDS[kind].checked({"on": today - timedelta(2), **data}))

    referred = entry("decision", refer=True, overrides=False)
    scoped = entry("gastroscopy", seen=["suspected_cancer"], biopsies=["lesion"])
    medium = {"g17": "8.40"}
    stories: list[tuple[dict[str, str], list[Noted]]] = [
        ({"symptoms": "dysphagia"}, []),
        ({"symptoms": "melaena|anaemia"}, [entry("decision", refer=True, must_be_told=True)]),
        ({"exclusions": "hp_eradication"}, []),
        ({"fried_food": ""}, []),
        ({"g17": "", "pg1": "", "pg2": "", "hp_igg": ""}, []),
        ({"acid_suppressant": "yes"}, []),
        (
            medium,
            [referred, entry("referral", status="booked", appointment=str(today + timedelta(14)))],
        ),
        (
            medium,
            [
                referred,
                entry("referral", status="missed"),
                entry("call", outcome="no_answer", next=str(today)),
            ],
        ),
        (medium, [referred, entry("referral", status="declined")]),
        (medium, [referred, scoped]),
        (medium, [referred, scoped, entry("pathology", exam=today - timedelta(2), vienna="4.4")]),
        ({"symptoms": "anaemia"}, [entry("closure", reason="unreachable", is_proposal=True)]),
        ({}, [entry("decision", refer=False, overrides=False)]),
    ]
    for number, (differences, entries) in enumerate(stories, 1):
        person, blood, _ = draw(random, today - timedelta(6), in_pinyin=True)
        values = person | blood | _BORDERLINE | differences
        values["patient_id"] = f"SYNX{number:02d}"
        values["birth_date"] = str(today - timedelta(55 * 365 + 20 * number))
        yield Change(clinic.pk, values, entries=tuple(entries))
    # The last of them is corrected after the decision.
    yield Change(clinic.pk, values | medium, note="Synthetic correction", corrects=True)
