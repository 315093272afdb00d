"""Assessments and screenings as the API's answers."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from gcscreen.api import answers
from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.exchange.exports.rows import finding_of
from gcscreen.research.queries import local_models
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.models import Screening
from gcscreen.screening.services.storage import store
from scoring.comparison import compare
from scoring.explanation import PREVALENCE
from scoring.fields import FIELDS, Values
from scoring.kinds import Choices
from scoring.problems import Problem
from scoring.rules.assessment import Assessment, is_alarming
from scoring.rules.model import Facts, Model, Span
from scoring.rules.national_plan import offer
from scoring.rules.rule import Rule
from scoring.rules.study import PUBLISHED
from scoring.wording import ACTIONS, CAUTIONS, action_for

Opened = tuple[Screening, PatientRecord, ScreeningRecord]


def opened(actor: Actor, ids: Iterable[int], audited_as: Action) -> dict[int, Opened]:
    """Load and audit screenings. The caller must have checked that the actor may see them."""
    rows = Screening.objects.filter(id__in=list(ids)).order_by("id")
    patients = {patient.id: patient for patient in store.load({row.patient_id for row in rows})}
    audit(actor.user_id, audited_as, (patient.key for patient in patients.values()))
    return {
        row.pk: (row, patients[row.patient_id], patients[row.patient_id].screening(row.pk))
        for row in rows
    }


def assessed(result: Assessment) -> dict[str, Any]:
    return {
        "recommendation": result.recommendation,
        "action": str(action_for(result)),
        "tier": result.tier or None,
        "score_min": result.score_min,
        "score_max": result.score_max,
        "rule": result.rule,
        "points": {name: _span(span) for name, span in (result.points or {}).items()},
        "tier_prevalence": _prevalence(result),
        "cautions": [{"code": code, "text": str(CAUTIONS[code])} for code in result.cautions],
    }


def unassessed(values: Values) -> dict[str, Any]:
    """A refused record has no result, except that an alarm symptom is urgent."""
    urgent = {"recommendation": "urgent", "action": str(ACTIONS["urgent"])}
    return urgent if is_alarming(values) else {}


def faults(problems: Iterable[Problem]) -> list[answers.Fault]:
    return [answers.Fault(field=each.field or None, message=str(each)) for each in problems]


def comparators(rule: Rule, facts: Facts, local: Sequence[Model]) -> list[answers.Comparator]:
    return [
        answers.Comparator(
            key=row.key,
            name=row.name,
            version=row.model.version,
            citation=row.model.citation,
            local=row.is_local,
            question=row.model.question,
            group=row.group or None,
            value=None if row.model.kind == "groups" else _span(row.span),
            tier=row.tier or None,
            above_threshold=row.is_positive,
            risk=_span(row.risk),
            horizon_years=row.model.horizon_years,
        )
        for row in compare(rule, facts, local)
    ]


def details(screenings: Iterable[Opened]) -> list[answers.Detail]:
    local = local_models()
    return [
        answers.Detail(
            **assessed(screening.assessment),
            id=row.pk,
            values=_values(patient, screening),
            step=row.step,
            due=row.due,
            appointment_time=row.due_time,
            referred_on=row.referred_on,
            comparators=comparators(screening.rule, screening.facts, local),
            national_plan=offer(screening.inputs, screening.facts).is_offered,
        )
        for row, patient, screening in screenings
    ]


def _values(patient: PatientRecord, screening: ScreeningRecord) -> dict[str, str | list[str]]:
    state = FollowupState(screening)
    held = {"clinic": patient.clinic.code, **screening.inputs, **patient.details}
    if state.finding:
        held |= finding_of(state, with_cancer=state.finding == "gastric_cancer")
    return {
        name: held[name].split("|") if isinstance(field.kind, Choices) else held[name]
        for name, field in FIELDS.items()
        if name in held
    }


def _span(span: Span | None) -> answers.Span | None:
    if span is None or not all(map(math.isfinite, span)):
        return None
    return answers.Span(min=round(span[0], 9), max=round(span[1], 9))


def _prevalence(result: Assessment) -> dict[str, float] | None:
    if not (tier := result.tier_in_study):
        return None
    figures = {name: round(figure, 4) for name, figure in vars(PREVALENCE[tier]).items()}
    return PUBLISHED[tier]._asdict() | figures
