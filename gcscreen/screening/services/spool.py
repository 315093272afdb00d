"""An import's changes, kept on disk and handed back in chunks that never split a patient."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import chain, compress

import msgspec
from more_itertools import chunked

from gcscreen.core.rows import one_of
from gcscreen.patients.domain.keys import national_id_key
from gcscreen.patients.models import Patient
from gcscreen.screening.models import FurtherId, Screening
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.patient_index import ids_in_use, resident_id_in
from gcscreen.screening.services.storage.statements import decode_change

CHUNK = 2000
_IN_SPAN = "(clinic, code) BETWEEN (?, ?) AND (?, ?)"
# The first and last (clinic ID, patient ID) of a chunk.
Span = tuple[int, str, int, str]


class Spool:
    def __init__(self, changes: Iterable[Change]) -> None:
        self._db = sqlite3.connect("")  # A private file that vanishes with the connection.
        self._db.execute("CREATE TABLE spool (clinic, code, number, specimen, is_lone, change)")
        merged = Patient.objects.filter(merged_into__isnull=False)
        aliases = {
            (clinic_id, code): own
            for clinic_id, code, own in chain(
                merged.values_list("clinic", "code_key", "merged_into__code_key"),
                FurtherId.objects.values_list("clinic", "key", "patient__code_key"),
            )
        }
        self._db.executemany(
            "INSERT INTO spool VALUES (?, ?, ?, ?, ?, ?)", _keyed(changes, aliases)
        )
        self._db.execute("CREATE INDEX by_patient ON spool (clinic, code)")
        has_lone = self._file_lone_specimens()
        self._add_stored_residents()
        # A result with only a specimen ID must meet everyone who has that ID, or it could join
        # the wrong one. Each join may call for another.
        while self._join_codes("number") or (
            has_lone and self._join_codes("specimen", "max(is_lone)")
        ):
            pass
        self._db.execute("DELETE FROM spool WHERE change IS NULL")
        (self.size,) = self._db.execute("SELECT count(*) FROM spool").fetchone()

    def spans(self) -> list[Span]:
        spans, first, size = [], None, 0
        for *key, count in self._db.execute(
            "SELECT clinic, code, count(*) FROM spool GROUP BY 1, 2"
        ):
            first, size = first or key, size + count
            if size >= CHUNK:
                spans.append((*first, *key))
                first, size = None, 0
        return [*spans, (*first, *key)] if first else spans

    def read(self, span: Span, only: Iterable[bool]) -> list[Change]:
        return list(map(decode_change, compress(self.encoded(span), only)))

    def encoded(self, span: Span) -> list[bytes]:
        """A chunk's changes, with each patient's in the order that they came."""
        query = f"SELECT change FROM spool WHERE {_IN_SPAN} ORDER BY clinic, code, rowid"
        return [blob for (blob,) in self._db.execute(query, span)]

    def strangers(self, span: Span) -> int:
        """How many of a chunk's patients have an ID that their clinic does not know."""
        keys = set(self._db.execute(f"SELECT clinic, code FROM spool WHERE {_IN_SPAN}", span))
        return len(keys - ids_in_use(keys))

    def close(self) -> None:
        self._db.close()

    def _file_lone_specimens(self) -> bool:
        """Put each row that names only a specimen under its stored patient. False if none does."""
        lone = self._db.execute(
            "SELECT rowid, clinic, specimen FROM spool WHERE is_lone"
        ).fetchall()
        for rows in chunked(lone, CHUNK):
            holders = Screening.objects.filter(specimen_id__in={row[2] for row in rows if row[2]})
            stored = {
                (clinic_id, specimen): code
                for clinic_id, specimen, code in holders.order_by("date").values_list(
                    "clinic", "specimen_id", "patient__code_key"
                )
            }
            # With no owner, any code of its own will do.
            codes = ((stored.get(tuple(key)) or f" {rowid}", rowid) for rowid, *key in rows)
            self._db.executemany("UPDATE spool SET code = ? WHERE rowid = ?", codes)
        return bool(lone)

    def _add_stored_residents(self) -> None:
        """An empty row ties a resident ID to its stored patient, where a row has another code."""
        given = self._db.execute("SELECT clinic, code, number FROM spool WHERE number <> ''")
        ties: list[tuple] = []
        for rows in chunked(given, CHUNK):
            keys = {national_id_key(number): number for _clinic, _code, number in rows}
            holders = Patient.objects.filter(one_of("national_id_key", keys), merged_into=None)
            stored = holders.values_list("clinic", "code_key", "national_id_key")
            ties += {(at, code, keys[key]) for at, code, key in stored if key}.difference(rows)
        self._db.executemany("INSERT INTO spool (clinic, code, number) VALUES (?, ?, ?)", ties)

    def _join_codes(self, column: str, condition: str = "true") -> bool:
        """Give one code to the rows that share a value here. False if they had one already."""
        shared = self._db.execute(
            "SELECT DISTINCT clinic, code, last FROM spool JOIN ("
            f" SELECT clinic, {column}, max(code) AS last FROM spool WHERE {column} <> ''"
            f" GROUP BY 1, 2 HAVING min(code) <> max(code) AND {condition})"
            f" USING (clinic, {column}) WHERE code <> last ORDER BY code"
        ).fetchall()
        self._db.executemany("UPDATE spool SET code = ?3 WHERE clinic = ?1 AND code = ?2", shared)
        return bool(shared)


def _keyed(changes: Iterable[Change], aliases: dict[tuple, str | None]) -> Iterator[tuple]:
    for change in changes:
        values, number = change.values, resident_id_in(change.values)
        code = values.get("patient_id", "").upper()
        code = aliases.get((change.clinic_id, code), code) or (number and f" {number}")
        specimen = values.get("specimen_id", "").upper()
        yield change.clinic_id, code, number, specimen, not code, msgspec.json.encode(change)
