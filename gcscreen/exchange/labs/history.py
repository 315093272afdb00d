"""The values that a screening has held, by which a repeated message is told from news."""

from collections.abc import Sequence
from typing import NamedTuple

from gcscreen.clinics.models import Clinic
from gcscreen.patients.models import Patient
from gcscreen.screening import store
from gcscreen.screening.chart import Case, Chart
from gcscreen.screening.matching import ANSWERS, FINDINGS, RESULTS, is_near
from gcscreen.screening.models import Screening
from scoring.fields import FIELDS, Record


class Held(NamedTuple):
    """A value, blank once erased, with the specimen and the reason that it came with."""

    value: str
    specimen: str = ""
    note: str = ""


def timeline(chart: Chart, case: Case, name: str) -> list[Held]:
    if name in store.DETAILS:
        earlier = [event.data["old"] for event in chart.events if event.kind == "details"]
        states = [(details, "") for details in (*earlier, chart.details)]
    else:
        states = [(e.data["inputs"], e.note) for e in case.events if e.kind == "assessment"]
    found = [Held("")]
    for values, note in states:
        if values.get(name, "") != found[-1].value:
            specimen = values.get("specimen_id", "") if name in RESULTS else ""
            found.append(Held(values.get(name, ""), specimen, note))
    return found[1:]


def same(name: str, first: str, second: str) -> bool:
    return bool(first and second) and FIELDS[name].kind.same(first, second)


def has_had_specimen(chart: Chart, case: Case, specimen: str | None) -> bool:
    return any(held.value == specimen for held in timeline(chart, case, "specimen_id"))


def has_had_finding(case: Case, values: Record) -> bool:
    """Whether this very finding was reported before, whatever has amended it since."""
    given = {
        "on" if name == "gastroscopy_date" else name: values[name]
        for name in FINDINGS.intersection(values)
    }
    reported = (event.data for event in case.events if event.kind == "finding")
    return bool(given) and any(given.items() <= data.items() for data in reported)


class History:
    """The charts that some records name. It checks no permission."""

    def __init__(self, clinic: Clinic, records: Sequence[Record]) -> None:
        patients = Patient.objects.filter(
            clinic=clinic, code__in={record.get("patient_id") for record in records}
        )
        self._by_code = {
            code: merged_into or id
            for code, id, merged_into in patients.values_list("code", "id", "merged_into")
        }
        holders = Screening.objects.filter(
            specimen_id__in={
                each.get("specimen_id") for each in records if "patient_id" not in each
            }
        )
        self._by_specimen: dict[str, set[int]] = {}
        for clinic_id, specimen, id in holders.values_list("clinic", "specimen_id", "patient"):
            if clinic_id == clinic.pk:
                self._by_specimen.setdefault(specimen, set()).add(id)
        ids = set(self._by_code.values()).union(*self._by_specimen.values())
        self._charts = {chart.id: chart for chart in store.load(ids)}

    def candidates(self, values: Record) -> list[tuple[Chart, Case]]:
        """The screenings that these values may have gone to before, as narrowly as they say."""
        dated, specimen = values.get("screening_date"), values.get("specimen_id", "")
        if "patient_id" in values:
            ids = {self._by_code.get(values["patient_id"], 0)}
        else:
            ids = self._by_specimen.get(specimen, set())
        charts = [self._charts[id] for id in ids if id in self._charts]
        near = [(chart, case) for chart in charts for case in chart.cases if is_near(case, dated)]
        same_day = [pair for pair in near if pair[1].date.isoformat() == dated]
        if dated and not ANSWERS.isdisjoint(values):
            return same_day
        holders = [pair for pair in near if specimen and has_had_specimen(*pair, specimen)]
        return holders or same_day or near
