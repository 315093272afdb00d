"""Every kind of entry. A class added to one of these modules needs no other declaration."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from gcscreen.screening.domain.entries import (  # noqa: F401
    assessments,
    decisions,
    findings,
    h_pylori,
    links,
    moves,
    notices,
    person,
    tubes,
)
from gcscreen.screening.domain.entries.base import Content, declared_kinds

KINDS = declared_kinds()
if TYPE_CHECKING:
    AnyContent = Content
else:
    AnyContent = reduce(or_, KINDS.values())
