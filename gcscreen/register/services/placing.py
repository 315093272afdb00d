"""Which person on the register each row of a list is. It stores nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from django.utils.translation import gettext as _
from more_itertools import chunked

from gcscreen.patients.models import RegisterPerson
from gcscreen.register.domain.details import Details, fingerprint
from gcscreen.register.domain.likeness import likeliest, sound_alike
from gcscreen.register.models import Mention
from gcscreen.register.services import erased, stored
from gcscreen.register.services.stored import AT_A_TIME, Name, Person
from gcscreen.screening.models import ErasedKey
from gcscreen.screening.services.matching.patient_index import resident_id_in
from scoring.fields import Values
from scoring.problems import Problem


@dataclass(slots=True, eq=False)
class ListRow:
    """Its values are kept as JSON, which takes a third of the memory."""

    number: int
    clinic_id: int
    name: str
    resident_id: str
    data: str
    fingerprint: int
    # An earlier row of the list that is the same person.
    repeats: "ListRow | None" = None
    person_id: int = 0  # 0 for someone new.
    is_erased: bool = False
    problem: Problem | None = None

    def details(self, today: date) -> Details:
        return Details.of(stored.as_values(self.data), today)


class Placing:
    """Add every row, then call `settle`. No two rows are one person unless they repeat."""

    def __init__(self, today: date) -> None:
        self.today = today
        self.rows: list[ListRow] = []
        self._first: dict[int, dict[str | int, ListRow]] = defaultdict(dict)
        self._taken: set[int] = set()

    def add(self, number: int, clinic_id: int, values: Values) -> None:
        data, name = stored.as_data(values), values.get("name", "")
        row = ListRow(
            number, clinic_id, name, resident_id_in(values), data, fingerprint(clinic_id, data)
        )
        self.rows.append(row)
        # Two rows with the same name and village, and no more, may well be two people.
        if row.resident_id or "birth_date" in values or "phone" in values:
            first = self._first[clinic_id].setdefault(row.resident_id or row.fingerprint, row)
            if first is not row and sound_alike(first.name, name):
                row.repeats = first
            elif first is not row:
                message = _("Row %(row)d gives this resident ID to someone else.")
                row.problem = Problem(message % {"row": first.number}, "national_id")

    def settle(self) -> None:
        known = RegisterPerson.objects.filter(clinic__in={row.clinic_id for row in self.rows})
        if known.exists():
            for some in chunked(self._open(), AT_A_TIME):
                self._by_same_row(some)
            for some in chunked((row for row in self._open() if row.resident_id), AT_A_TIME):
                self._by_resident_id(some)
            groups = groupby(sorted(self._open(), key=_namesakes), _namesakes)
            for names in chunked(((name, list(rows)) for name, rows in groups), AT_A_TIME):
                self._by_likeness(dict(names))
        if ErasedKey.objects.exists():
            for some in chunked(self._open(), AT_A_TIME):
                self._leave_out_erased(some)
        for row in self._open():
            if not row.name:
                row.problem = Problem(_("Give the name."), "name")
        for row in self.rows:
            if row.repeats:
                row.problem, row.is_erased = row.repeats.problem, row.repeats.is_erased

    def _open(self) -> Iterator[ListRow]:
        return (
            row
            for row in self.rows
            if not (row.person_id or row.problem or row.repeats or row.is_erased)
        )

    def _take(self, row: ListRow, person_ids: Iterable[int]) -> None:
        if person_id := next((id for id in person_ids if id not in self._taken), 0):
            row.person_id = person_id
            self._taken.add(person_id)

    def _by_same_row(self, rows: list[ListRow]) -> None:
        people = defaultdict(list)
        same = Mention.objects.filter(fingerprint__in={row.fingerprint for row in rows})
        for mark, person_id in same.order_by("id").values_list("fingerprint", "person"):
            people[mark].append(person_id)
        # Shared, so that many identical rows do not each start from the first person.
        waiting = {mark: iter(ids) for mark, ids in people.items()}
        for row in rows:
            self._take(row, waiting.get(row.fingerprint, ()))

    def _by_resident_id(self, rows: list[ListRow]) -> None:
        found = stored.people(national_id__in={row.resident_id for row in rows})
        holders = {(each.clinic_id, each.details.national_id): each for each in found}
        for row in rows:
            holder = holders.get((row.clinic_id, row.resident_id))
            if holder and sound_alike(row.name, holder.details.name):
                row.person_id = holder.id
                self._taken.add(holder.id)
            elif holder:
                message = _("The register has this resident ID under another name.")
                row.problem = Problem(message, "national_id")

    def _by_likeness(self, groups: dict[Name, list[ListRow]]) -> None:
        for name, namesakes in stored.namesakes(groups).items():
            scored = [(row, namesakes.like(row.details(self.today))) for row in groups[name]]
            scored.sort(key=lambda pair: -max(pair[1].values(), default=0))
            for row, scores in scored:
                best = likeliest({id: each for id, each in scores.items() if id not in self._taken})
                if len(best) > 1:
                    message = _(
                        "Several people on the register could be this one. Give a birth date or "
                        "a resident ID."
                    )
                    row.problem = Problem(message, "name")
                else:
                    self._take(row, best)

    def _leave_out_erased(self, rows: list[ListRow]) -> None:
        people = (Person(at, row.clinic_id, row.details(self.today)) for at, row in enumerate(rows))
        for at in erased.among(people):
            rows[at].is_erased = True


def _namesakes(row: ListRow) -> Name:
    return row.clinic_id, stored.key_of(row.name)
