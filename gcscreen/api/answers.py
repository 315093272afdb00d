"""What the calls answer."""

from datetime import date, time
from typing import Literal

from pydantic import BaseModel

from gcscreen.screening.services.changes import Status


class Error(BaseModel):
    detail: str


class Fault(BaseModel):
    field: str | None
    message: str


class Caution(BaseModel):
    code: str
    text: str


class Span(BaseModel):
    min: float
    max: float


class Prevalence(BaseModel):
    people: int
    cancers: int
    estimate: float
    low: float
    high: float


class Comparator(BaseModel):
    key: str
    name: str
    version: str
    citation: str
    local: bool
    question: Literal["cancer_now", "cancer_later"]
    group: str | None
    value: Span | None
    tier: str | None
    above_threshold: bool | None
    risk: Span | None
    horizon_years: float | None


class Assessed(BaseModel):
    recommendation: str | None = None
    action: str | None = None
    tier: str | None = None
    score_min: int | None = None
    score_max: int | None = None
    rule: str | None = None
    points: dict[str, Span] = {}
    tier_prevalence: Prevalence | None = None
    cautions: list[Caution] = []


class Scored(Assessed):
    patient_id: str | None
    problems: list[Fault] = []
    comparators: list[Comparator] = []
    national_plan: bool | None = None


class Stored(Assessed):
    status: Status
    id: int | None
    problems: list[Fault]
    notes: list[str]
    replaced: list[str]


class Summary(BaseModel):
    id: int
    patient_id: str
    screening_date: date
    rule_code: str
    recommendation: str
    tier: str | None
    score_min: int | None
    score_max: int | None
    step: str
    due: date | None
    appointment_time: time | None


class Page(BaseModel):
    screenings: list[Summary]
    next_after: int | None


class Detail(Assessed):
    id: int
    values: dict[str, str | list[str]]
    step: str
    due: date | None
    appointment_time: time | None
    referred_on: date | None
    comparators: list[Comparator]
    national_plan: bool | None
