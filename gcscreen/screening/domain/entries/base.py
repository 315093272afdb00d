"""What every kind of entry declares, and what follows from that."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

import msgspec
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from scoring.fields import FIELDS, IDENTIFYING, Values

if TYPE_CHECKING:
    from gcscreen.screening.domain.followup_state import FollowupState


class Content(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    """What one entry says. Its `tag` and field names are stored, so they never change."""

    title: ClassVar[Any]
    # The fields that could tell who the person is. An erasure clears them.
    identifying: ClassVar[tuple[str, ...]]
    # Otherwise it is about one screening.
    is_about_person: ClassVar[bool] = False
    # Whether it travels in an identified export.
    is_exported: ClassVar[bool] = True
    is_retractable: ClassVar[bool] = False
    # Whether it is somebody's work, for which a record stays when its import is undone.
    is_work: ClassVar[bool] = True
    # Whether it only notes a word with the patient, which puts no open form or list out of date.
    is_contact: ClassVar[bool] = False

    @classmethod
    @cache
    def kind(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def checked(cls, data: Mapping[str, Any]) -> Self:
        """From a form or an export. Raises Problem, or ValueError for data of the wrong shape."""
        content = msgspec.convert({name: data[name] for name in data if data[name] != ""}, cls)
        content.check()
        return content

    def check(self) -> None:
        """Raise Problem where the fields disagree with each other."""

    def play(self, state: "FollowupState") -> None:
        """Change the screening's follow-up."""
        raise NotImplementedError

    def footing(self, state: "FollowupState") -> object:
        """What it relies on in the state before it. It goes with a retraction that changes this."""
        return None

    def lines(self, previous: Any) -> Iterator[str]:
        """Words for the timeline. `previous` is the last content of the same kind, or None."""
        raise NotImplementedError

    def exported(self) -> dict[str, Any]:
        """The data that `checked` reads back."""
        data = msgspec.to_builtins(self)
        del data["kind"]
        return data

    def anonymous(self) -> Self:
        cleared = {name: _anonymous(getattr(self, name)) for name in self.identifying}
        return msgspec.structs.replace(self, **cleared)


class Dated(Content, frozen=True, kw_only=True):
    on: date  # In the clinic's time zone.


def declared_kinds(base: type[Content] = Content) -> dict[str, type[Content]]:
    """A class with a title is a kind. One without only lends its fields to others."""
    kinds = {base.kind(): base} if "title" in vars(base) else {}
    for child in base.__subclasses__():
        kinds |= declared_kinds(child)
    return kinds


def anonymous_values(values: Values) -> Values:
    return {name: value for name, value in values.items() if name not in IDENTIFYING}


def _anonymous(value: Any) -> Any:
    if isinstance(value, Content):
        return value.anonymous()
    return anonymous_values(value) if isinstance(value, dict) else type(value)()


def labelled(label: Any, value: object) -> str:
    shown = date_format(value) if isinstance(value, date) else str(value)
    return _(": ").join((str(label), shown))


def changed_values(old: Values, new: Values) -> Iterator[str]:
    for name, field in FIELDS.items():
        before, after = (field.kind.show(each.get(name, "")) for each in (old, new))
        if before != after:
            yield labelled(field.label, f"{before} → {after or '–'}" if before else after)
