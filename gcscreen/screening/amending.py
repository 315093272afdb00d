"""One change to one chart. Everything is checked before anything is touched."""

from datetime import date

from django.utils.translation import gettext as _

from gcscreen.patients.keys import name_keys
from gcscreen.screening.changes import Change, Unmatched
from gcscreen.screening.chart import Case, Chart, Data
from gcscreen.screening.matching import ANSWERS, FINDINGS, RESULTS
from gcscreen.screening.reported import reported_finding
from scoring.fields import FIELDS, Record, names_in
from scoring.problems import Problem
from scoring.records import age_of, check_blood, with_resident_id
from scoring.rules import blood

DETAILS = frozenset(names_in("patient"))
_NOT_INPUTS = DETAILS | FINDINGS | {"clinic"}
_IDENTITY = ("birth_date", "sex", "national_id")


def amend(chart: Chart, case: Case | None, change: Change, today: date) -> tuple[Case, list[str]]:
    """Returns the screening, and the fields whose stored value was replaced."""
    values = change.values
    has_answers = not ANSWERS.isdisjoint(values)
    if case and not (change.screening_id or has_answers):
        values = _as_addition(case, values)
    held = {**case.inputs, **chart.details} if case else chart.details
    fresh = _fresh(held, values) if held else values
    is_correction = case and (change.screening_id or (has_answers and ANSWERS & case.inputs.keys()))
    if is_correction and change.seen is not None:
        _check_unseen_edits(held, change.seen, fresh)
    elif not is_correction or {"name", "birth_date"} <= fresh.keys():
        fresh = _same_person(chart, fresh)

    details = with_resident_id(
        _merged(chart.details, {n: fresh[n] for n in DETAILS & fresh.keys()})
    )
    inputs = _inputs(chart, case, values, fresh, details, today)
    others = [
        (other, personalised(other.inputs, details))
        for other in chart.cases
        if other is not case and details != chart.details
    ]
    if any(
        other is not case and other.inputs["screening_date"] == inputs["screening_date"]
        for other in chart.cases
    ):
        raise Problem(_("The patient has another screening on that date."), "screening_date")
    finding: Data | None = None
    if not FINDINGS.isdisjoint(values):
        finding = reported_finding(case, values, inputs["screening_date"], today)

    if chart.details and details != chart.details:
        chart.add("details", {"old": chart.details, "new": details}, change.note)
    chart.details = details
    if case is None:
        case = Case(today)
        chart.cases.append(case)
        inputs = _relive(case, change, inputs)
    for each, its_inputs in [(case, inputs), *others]:
        if its_inputs != each.inputs:
            each.assess(its_inputs, change.note)
    _replay(chart, case, change)
    if finding and (
        not change.events or reported_finding(case, values, inputs["screening_date"], today)
    ):
        case.add("finding", finding, change.note)
    return case, sorted(held.keys() & fresh.keys())


def _as_addition(case: Case, values: Record) -> Record:
    """A result's date and age are those of the sample, and do not replace the visit's."""
    if values.get("screening_date", case.inputs["screening_date"]) == case.inputs["screening_date"]:
        return values
    if (
        FINDINGS.isdisjoint(values)
        and abs(int(values.get("age") or case.inputs["age"]) - int(case.inputs["age"])) > 1
    ):
        raise Problem(_("This differs from the patient's record. Is it the same person?"), "age")
    return {name: value for name, value in values.items() if name not in ("screening_date", "age")}


def _fresh(held: Record, values: Record) -> Record:
    return {
        name: value for name, value in values.items() if not _same(name, held.get(name, ""), value)
    }


def _same(name: str, first: str, second: str) -> bool:
    return first == second or bool(
        first and second and name in FIELDS and FIELDS[name].kind.same(first, second)
    )


def _check_unseen_edits(held: Record, seen: Record, fresh: Record) -> None:
    for name in fresh:
        if not _same(name, held.get(name, ""), seen.get(name, "")):
            message = _("The record now holds “%(value)s” here, which this form did not show.")
            raise Problem(message % {"value": FIELDS[name].kind.show(held.get(name, ""))}, name)


def _same_person(chart: Chart, fresh: Record) -> Record:
    """A result or a new screening under a known ID must not describe somebody else."""
    differing = [name for name in _IDENTITY if name in fresh and name in chart.details]
    if "name" in fresh and "name" in chart.details:
        if name_keys(fresh["name"]).isdisjoint(name_keys(chart.details["name"])):
            differing.append("name")
        fresh = {name: value for name, value in fresh.items() if name != "name"}
    if differing:
        message = _("This differs from the patient's record. Is it the same person?")
        raise Problem(message, differing[0])
    return fresh


def _merged(held: Record, fresh: Record) -> Record:
    merged = {**held, **fresh}
    return (
        {name: value for name, value in merged.items() if value} if "" in fresh.values() else merged
    )


def _inputs(
    chart: Chart, case: Case | None, values: Record, fresh: Record, details: Record, today: date
) -> Record:
    old = case.inputs if case else {}
    inputs = _merged(old, {name: value for name, value in fresh.items() if name not in _NOT_INPUTS})
    if not RESULTS.isdisjoint(fresh) or ("specimen_id" in fresh and "specimen_id" in old):
        # A sound new sample must not bring the spoiled one's other results back into the score.
        for name in blood.set_aside(old) - blood.set_aside(inputs) - values.keys():
            inputs.pop(name, None)
        _note_kit(chart, inputs, values)
    is_result = (
        case is None and ANSWERS.isdisjoint(values) and not (RESULTS | FINDINGS).isdisjoint(values)
    )
    if is_result and not (
        "screening_date" in inputs and ("age" in inputs or "birth_date" in details)
    ):
        raise Unmatched(_("No screening matches, and there is too little here to start one."))
    if "screening_date" not in inputs:
        raise Problem(_("Give the screening date."), "screening_date")
    if inputs["screening_date"] > today.isoformat():
        raise Problem(_("This date is in the future."), "screening_date")
    check_blood(inputs)
    return personalised(inputs, details, values.get("age"))


def _note_kit(chart: Chart, inputs: Record, values: Record) -> None:
    """The kit is stored with the results, so that changing it later rescores nobody."""
    clinic = chart.clinic
    has_cut_off = clinic.hp_cut_off is not None and "hp_igg_other" in inputs
    kit = {
        "other_kit": clinic.other_kit,
        "hp_cut_off": str(clinic.hp_cut_off) if has_cut_off else "",
    }
    for name, value in kit.items():
        if value and name not in values:
            inputs[name] = value


def personalised(inputs: Record, details: Record, stated_age: str | None = None) -> Record:
    """The inputs with the patient's sex, and age on the day."""
    born = details.get("birth_date", "")
    age = stated_age if born else inputs.get("age")
    dates = {"birth_date": born, "screening_date": inputs["screening_date"], "age": age or ""}
    return _merged(inputs, {"age": age_of(dates), "sex": details.get("sex", "")})


def _relive(case: Case, change: Change, inputs: Record) -> Record:
    """Give a new screening its past in order, so that each act meets the score it was based on."""
    if not change.events or change.events[0].kind != "assessment":
        return inputs
    for event in change.events:
        if event.kind == "assessment":
            case.assess(event.data["inputs"], event.note)
        elif event.kind != "consent":
            case.add(event.kind, event.data, event.note)
    latest = {name: value for name, value in case.inputs.items() if name != "known_history"}
    return inputs if _fresh(latest, inputs) or latest.keys() - inputs.keys() else case.inputs


def _replay(chart: Chart, case: Case, change: Change) -> None:
    if not change.events:
        return
    held = [(event.kind, event.data) for event in (*case.events, *chart.events)]
    for event in change.events:
        if event.kind != "assessment" and (event.kind, event.data) not in held:
            (chart if event.kind == "consent" else case).add(event.kind, event.data, event.note)
