"""The parts of FHIR R4 resources that a result needs. Numbers are the text that was sent."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class Element(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


class Shared(Element):
    """Many observations may refer to it, so its size is bounded."""

    model_config = ConfigDict(str_max_length=1000)


class Code(Element):
    system: str = ""
    code: str = ""
    display: str = ""


class Concept(Element):
    coding: tuple[Code, ...] = Field(default=(), max_length=100)
    text: str = ""

    @property
    def codes(self) -> list[str]:
        return [each.code for each in self.coding]


class Identifier(Shared):
    use: str = ""
    type: Concept | None = None
    system: str = ""
    value: str = ""


class Reference(Element):
    reference: str = ""
    identifier: Identifier | None = None


class Quantity(Element):
    value: str = ""
    comparator: str = ""
    unit: str = ""
    code: str = ""


class Period(Element):
    start: str = ""


class Name(Shared):
    text: str = ""
    family: str = ""
    given: tuple[str, ...] = ()


class Patient(Shared):
    identifier: tuple[Identifier, ...] = Field(default=(), max_length=100)
    name: tuple[Name, ...] = ()
    gender: str = ""
    birth_date: str = ""


class Collection(Shared):
    collected_date_time: str = ""
    fasting_status_codeable_concept: Concept | None = None


class Specimen(Shared):
    identifier: tuple[Identifier, ...] = Field(default=(), max_length=100)
    accession_identifier: Identifier | None = None
    collection: Collection | None = None
    status: str = ""


class Component(Element):
    code: Concept
    modifier_extension: tuple[Any, ...] = ()
    value_quantity: Quantity | None = None
    value_codeable_concept: Concept | None = None
    value_string: str = ""
    value_integer: str = ""
    value_boolean: bool | None = None
    value_range: Any = None
    value_ratio: Any = None
    interpretation: tuple[Concept, ...] = ()


class Meta(Element):
    last_updated: str = ""


class Event(Element):
    """What an Observation and a DiagnosticReport have in common."""

    id: str = ""
    status: str = ""
    meta: Meta | None = None
    issued: str = ""
    subject: Reference | None = None
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: Period | None = None

    @property
    def effective(self) -> str:
        period = self.effective_period or Period()
        return self.effective_date_time or self.effective_instant or period.start

    @property
    def stamp(self) -> str:
        return ((self.meta and self.meta.last_updated) or self.issued)[:80]


class Observation(Component, Event):
    specimen: Reference | None = None
    component: tuple[Component, ...] = ()


class DiagnosticReport(Event):
    code: Concept = Concept()
    specimen: tuple[Reference, ...] = ()
    result: tuple[Reference, ...] = ()


class Container(Element):
    contained: tuple[dict[str, Any], ...] = ()


class Request(Element):
    method: str = ""


class Entry(Element):
    full_url: str = ""
    resource: dict[str, Any] = {}
    request: Request | None = None


class Bundle(Element):
    type: str = ""
    entry: tuple[Entry, ...] = ()
