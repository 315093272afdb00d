"""What another system sent about one screening, before it is set against the record."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries.tubes import Rejection
from gcscreen.screening.domain.field_groups import RESULTS
from gcscreen.screening.services.changes import Change
from scoring.fields import Values
from scoring.problems import Problem
from scoring.reading.rows import add
from scoring.rules.choices import ticked
from scoring.wording import CAUTIONS

MOST_REMARKS = 100
_WHOSE = ("patient_id", "national_id", "name", "sex", "birth_date", "specimen_id", "screening_date")


@dataclass
class Sent:
    number: int
    values: Values = field(default_factory=dict)
    # Results taken back, with the value that they had if the sender repeated it.
    withdrawn: Values = field(default_factory=dict)
    # Each corrected or withdrawn field, with the stamp of the message that did it.
    amended: dict[str, str] = field(default_factory=dict)
    # All of it replaces what was sent before, though no message stamped it.
    corrects: bool = False
    register_new: bool = False
    cancels_order: bool = False
    rejects: Rejection | None = None
    # Its remark holds a warning that its own answers do not state.
    is_held: bool = False
    reason: str = ""
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def refuse(self, problem: Problem) -> None:
        said = (each.with_field for each in self.problems)
        if len(self.problems) < MOST_REMARKS and problem.with_field not in said:
            self.problems.append(problem)

    def remark(self, name: str, text: str) -> None:
        if f"{name}: {text}" not in self.notes:
            self.notes.append(f"{name}: {text}")

    def note_placeholders(self, names: str) -> None:
        add(self.values, [("placeholders", names)])
        for name in ticked(names):
            self.remark(name, CAUTIONS["placeholder"])

    def state(self, name: str, value: str) -> None:
        """A final result, which only a correction may change. Raises Problem."""
        if name in self.withdrawn and self.withdrawn[name] != value:
            self.correct(name, value, self.amended[name])
        elif name not in self.amended:
            add(self.values, [(name, value)])

    def correct(self, name: str, value: str, stamp: str) -> None:
        self.withdrawn.pop(name, None)
        self.values[name], self.amended[name] = value, stamp

    def withdraw(self, name: str, value: str, stamp: str) -> None:
        self.withdrawn[name], self.amended[name] = self.values.pop(name, value), stamp


class Read(NamedTuple):
    """With problems it is refused. With no values there is nothing to store."""

    change: Change
    problems: Sequence[Problem]
    notes: Sequence[str]
    sent: Sent

    @property
    def is_storable(self) -> bool:
        return bool(self.change.values) and not self.problems


def reads_of(clinic_id: int, every: Iterable[Sent]) -> Iterator[Read]:
    """One read for each sample. Results that it withdraws get a read of their own, first."""
    for sent in every:
        stamps = {name: stamp for name, stamp in sent.amended.items() if name in sent.values}
        change = Change(
            clinic_id,
            sent.values,
            sent.number,
            note=sent.reason,
            corrects=sent.corrects or bool(stamps),
            stamps=stamps,
            register_new=sent.register_new,
            is_held=sent.is_held,
            rejects=sent.rejects,
        )
        if sent.problems:
            yield Read(change, sent.problems, sent.notes, sent)
            continue
        if sent.withdrawn:
            yield Read(_withdrawal(change, sent), [], [], sent)
        has_news = sent.rejects or not RESULTS.isdisjoint(sent.values)
        if has_news or not (sent.withdrawn or sent.notes):
            yield Read(change, [], sent.notes, sent)
        elif sent.notes:
            yield Read(change.but(values={}), [], sent.notes, sent)


def _withdrawal(change: Change, sent: Sent) -> Change:
    return change.but(
        values={name: sent.values[name] for name in _WHOSE if name in sent.values},
        withdrawn=sent.withdrawn,
        cancels_order=sent.cancels_order,
        stamps={name: sent.amended[name] for name in sent.withdrawn},
        corrects=True,
        cause=Cause.WITHDRAWAL,
    )
