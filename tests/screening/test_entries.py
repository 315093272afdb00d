"""Every kind of entry declares all that replay, the timeline, exports and erasure need."""

from datetime import date, time

import pytest
from msgspec import inspect

from gcscreen.exchange import history_column
from gcscreen.followup.presenters.timeline import timeline
from gcscreen.screening.domain.entries import KINDS
from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.entries.base import Content, declared_kinds
from gcscreen.screening.domain.entries.links import Elsewhere
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.models import Entry
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.submit import editing
from tests.people import SYSTEM, record_of, screen

SECRET = "Zhang Wei"
WORKED_OUT = (Assessed, Elsewhere)
# These only tell how this site's own record came to be.
NOT_EXPORTED = {
    "retraction",
    "undo",
    "details",
    "moved_away",
    "merge",
    "erasure",
    "link",
    "elsewhere",
}
# IDs that mean nothing at another site.
SITES_OWN = ("unit", "sources", "left", "room")


def leaves(field_type):
    for name in ("types", "item_type"):
        if inner := getattr(field_type, name, None):
            return [
                leaf for each in (inner if name == "types" else [inner]) for leaf in leaves(each)
            ]
    return [field_type]


def is_free_text(leaf):
    is_text = isinstance(leaf, inspect.StrType) and not leaf.pattern
    return is_text or isinstance(leaf, inspect.DictType | inspect.AnyType)


def example_of(field_type):
    leaf = leaves(field_type)[0]
    if isinstance(field_type, inspect.VarTupleType):
        return [example_of(leaf)]
    if is_free_text(leaf):
        return SECRET if isinstance(leaf, inspect.StrType) else {"name": SECRET}
    if isinstance(leaf, inspect.StructType):
        return {field.name: example_of(field.type) for field in leaf.fields}
    if isinstance(leaf, inspect.StrType):
        return leaf.pattern.removeprefix(r"\A(?:").split("|")[0].replace("\\", "")
    if isinstance(leaf, inspect.EnumType):
        return list(leaf.cls)[-1].value
    plain = {inspect.DateType: date(2026, 4, 10), inspect.TimeType: time(9), inspect.BoolType: True}
    return plain.get(type(leaf), 1)


def example(kind):
    left_out = (*SITES_OWN, "relied_on")  # That is an assessment, which is worked out.
    fields = [field for field in inspect.type_info(kind).fields if field.name not in left_out]
    return kind.checked({field.name: example_of(field.type) for field in fields})


def test_every_class_with_a_tag_of_its_own_is_a_kind():
    def classes(base):
        return [each for child in base.__subclasses__() for each in (child, *classes(child))]

    tagged = {each.kind() for each in classes(Content) if each.kind() != each.__name__}
    assert tagged == KINDS.keys() == declared_kinds().keys()
    assert max(map(len, KINDS)) <= Entry._meta.get_field("kind").max_length
    assert {name for name, kind in KINDS.items() if not kind.is_exported} == NOT_EXPORTED


@pytest.mark.parametrize("kind", KINDS.values())
def test_a_kind_says_which_fields_identify_a_person(kind):
    fields = inspect.type_info(kind).fields
    free = {field.name for field in fields if any(map(is_free_text, leaves(field.type)))}
    assert free <= set(vars(kind)["identifying"]) <= set(kind.__struct_fields__)


@pytest.mark.parametrize("kind", [kind for kind in KINDS.values() if kind not in WORKED_OUT])
def test_a_kind_is_stored_played_shown_exported_and_erased(kind, clinic):
    screening, content = screen(clinic), example(kind)
    with editing(SYSTEM, [screening.patient_id]) as (patient,):
        (patient if kind.is_about_person else patient.screenings[0]).entries.add(content)
    patient = record_of(screening)
    content.play(FollowupState(patient.screenings[0]))
    assert content in [moment.entry.content for moment in timeline(patient)]
    if kind.is_exported:
        patient.screenings[0].entries.append(patient.screenings[0].entries[0])
        cell = history_column.written(patient, patient.screenings[0], {}, {})
        assert content in [noted.content for noted in history_column.read(cell, int)]
    erase(SYSTEM, screening.patient_id)
    assert not Entry.objects.filter(data__contains=SECRET).exists()
    assert len(timeline(record_of(screening))) == 3
