"""The parts of FHIR R4 resources that a result needs. Numbers are the text that was sent."""

from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Element(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


class Code(Element):
    system: str = ""
    code: str = ""
    display: str = ""


class Concept(Element):
    coding: tuple[Code, ...] = ()
    text: str = ""

    @property
    def codes(self) -> list[str]:
        return [each.code for each in self.coding]


class Identifier(Element):
    use: str = ""
    type: Concept | None = None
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


class Name(Element):
    text: str = ""
    family: str = ""
    given: tuple[str, ...] = ()


class Patient(Element):
    identifier: tuple[Identifier, ...] = ()
    name: tuple[Name, ...] = ()
    gender: str = ""
    birth_date: str = ""


class Collection(Element):
    collected_date_time: str = ""
    fasting_status_codeable_concept: Concept | None = None


class Specimen(Element):
    identifier: tuple[Identifier, ...] = ()
    accession_identifier: Identifier | None = None
    collection: Collection | None = None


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


class Observation(Component):
    status: str = ""
    meta: Meta | None = None
    issued: str = ""
    subject: Reference | None = None
    specimen: Reference | None = None
    effective_date_time: str = ""
    effective_instant: str = ""
    effective_period: Period | None = None
    component: tuple[Component, ...] = ()
    contained: tuple[dict[str, Any], ...] = ()


class Request(Element):
    method: str = ""


class Entry(Element):
    full_url: str = ""
    resource: dict[str, Any] = {}
    request: Request | None = None


class Bundle(Element):
    entry: tuple[Entry, ...] = ()
