"""The pages' figures, counted again with pandas from an export and the manual's definitions."""

import json

import pandas as pd
import pytest
from django.core.management import call_command

from gcscreen.clinics.models import Clinic, Region, Target
from tests.reports.reading import attention, cells, parsed, sheets, signed_in, tiles, words

pytestmark = pytest.mark.django_db
DAY = pd.Timedelta(days=1)
TIERS = {"low": "Low risk", "medium": "Medium risk", "high": "High risk"}


@pytest.fixture(scope="module")
def export(small_programme, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "all.csv"
    call_command("export_file", path, "--identified")
    rows = pd.read_csv(path, dtype=str, keep_default_na=False)
    scoped = rows.gastroscopies != "0"
    advised = rows.recommendation.isin(["urgent", "refer_priority", "refer"])
    undecided = (rows.clinician_referred == "") | (rows.step == "decision")
    referred = scoped | (rows.referral_date != "") | (advised & undecided)
    cancer = rows.finding == "gastric_cancer"
    return rows.assign(
        day=pd.to_datetime(rows.screening_date),
        name=rows.clinic.map(dict(Clinic.objects.values_list("code", "name"))),
        locality=rows.locality.replace("", "Not recorded"),
        **{
            "Screenings": True,
            "Referred": referred,
            "Scoped": scoped,
            "Referred, not scoped": referred & ~scoped,
            "Cancers detected": cancer,
            "Early cancers": cancer & (rows.cancer_stage == "early"),
        },
    )


@pytest.fixture
def today():
    return pd.Timestamp(Clinic.objects.first().today())


def dates(first, last):
    return {"from": first.date(), "to": last.date()}


def count(rows, label):
    return f"{rows[label].sum():,}"


def uptake(rows):
    referred = rows.Referred.sum()
    return f"{rows.Scoped.sum() / referred:.1%}" if referred >= 20 else "–"


def assert_rows(shown, groups):
    assert {name for name in shown if words(shown[name]["Screenings"]) != "0"} == set(groups)
    for name, rows in groups.items():
        counted = shown[name].keys() & set(rows.columns)
        assert {"Screenings", "Cancers detected", "Referred, not scoped"} <= counted
        for label in counted:
            assert words(shown[name][label]) == count(rows, label), (name, label)
        if "Uptake so far" in shown[name]:
            assert words(shown[name]["Uptake so far"]) == uptake(rows)
        tiers = rows.tier.value_counts()
        bars = [each.text for each in shown[name]["Tier share"].iter("title")]
        assert bars == [f"{TIERS[tier]} {tiers[tier]}" for tier in TIERS if tier in tiers]


@pytest.mark.parametrize("is_whole_months", [True, False])
def test_the_tiles_and_the_period_before(client, export, today, is_whole_months):
    if is_whole_months:
        last = today.replace(day=1) - DAY
        first = last + DAY - pd.DateOffset(months=9)
        start = first - pd.DateOffset(months=9)
    else:
        first, last = today - 250 * DAY, today - 10 * DAY
        first += DAY * int(first.day == 1)
        start = first - (last - first + DAY)
    now, before = (
        export[export.day.between(*ends)] for ends in ((first, last), (start, first - DAY))
    )
    shown = tiles(parsed(signed_in(client), "/dashboard/", **dates(first, last)))
    for label in ("Screenings", "Cancers detected", "Referred, not scoped"):
        number, lines = shown[label]
        assert (number, [*lines.values()][-1]) == (count(now, label), count(before, label))
    assert shown["Cancers detected"][1]["Early cancers"] == count(now, "Early cancers")
    assert shown["Referred, not scoped"][1]["Referred"] == count(now, "Referred")
    number, lines = shown["Uptake so far"]
    assert [number, *lines.values()] == [uptake(now), uptake(before)]


def test_regions_clinics_and_localities(client, export, today, monkeypatch):
    first, last = today - 500 * DAY, today - 3 * DAY
    rows = export[export.day.between(first, last) & (export.sex == "male")]

    def table(url, panel, **place):
        page = parsed(client, url, sex="male", **dates(first, last), **place)
        return cells(page.get_element_by_id(panel))

    signed_in(client)
    clinics, own = dict(list(rows.groupby("name"))), rows[rows.clinic == "D001"]
    villages = dict(list(own.groupby("locality")))
    assert_rows(table("/dashboard/", "overview-places"), clinics)
    assert_rows(table("/dashboard/clinics/", "clinics-cases"), clinics | {"Total": rows})
    assert_rows(table("/dashboard/", "overview-places", clinic="D001"), villages)
    assert_rows(
        table("/dashboard/clinics/", "clinics-cases", clinic="D001"), villages | {"Total": own}
    )
    village = table("/dashboard/clinics/", "clinics-cases", clinic="D001", locality="Tea Hill")
    assert_rows(village, {own.name.iloc[0]: villages["Tea Hill"]})

    monkeypatch.setattr("gcscreen.reports.queries.places.ROWS_ON_A_SCREEN", 2)
    Region.objects.exclude(name="West").update(parent=Region.objects.create(name="Coast"))
    Region.objects.filter(name="Coast").update(parent=None)
    regions = rows.clinic.map({"D001": "East", "D002": "North", "D003": "South", "D004": "West"})
    widest = regions.where(regions == "West", "Coast")
    assert_rows(table("/dashboard/", "overview-places"), dict(list(rows.groupby(widest))))
    inside = dict(list(rows[widest == "Coast"].groupby(regions)))
    assert_rows(table("/dashboard/", "overview-places", region="Coast"), inside)


def test_targets_are_shared_out_by_the_day(client, export, today):
    Target.objects.all().delete()
    first, last = today - 400 * DAY, today + 30 * DAY
    days = pd.Series(pd.date_range(first, today))
    targets = {"D001": 100, "D002": 900}
    for code, people in targets.items():
        for year in set(days.dt.year):
            clinic = Clinic.objects.get(code=code)
            Target.objects.create(clinic=clinic, year=year, screenings=people)
    years = (1 / (365 + days.dt.is_leap_year)).sum()
    done = export[export.day >= first].groupby("clinic").size()
    page = parsed(signed_in(client), "/dashboard/", **dates(first, last))
    shown = cells(page.get_element_by_id("overview-places"))
    assert [words(row["Against target, pro rata"]) for row in shown.values()] == [
        *(f"{done[code] / (people * years):.0%}" for code, people in targets.items()), "", "",
    ]  # fmt: skip
    whole = done[list(targets)].sum() / (1000 * years)
    assert tiles(page)["Screenings"][1]["Against target, pro rata"] == f"{whole:.0%}"
    number, url = attention(page)["Clinics falling behind"]
    assert number == "1" and "clinic=D002" in url and "D001" not in url


def test_what_needs_attention_ignores_the_dates_and_opens_its_people(client, export, today):
    waiting = export["Referred, not scoped"]
    scoped_on = pd.to_datetime(export.gastroscopy_date)
    expected = {
        "Urgent and waiting": waiting
        & (export.recommendation == "urgent")
        & ~export.step.isin(["closed", "report"]),
        "Treatment outstanding": export.step == "treatment",
        "Overdue pathology": (export.step == "pathology") & (scoped_on < today - 14 * DAY),
        "Without an appointment": waiting & export.step.isin(["to_book", "missed"]),
    }
    shown = attention(parsed(signed_in(client), "/dashboard/", **dates(today + DAY, today + DAY)))
    assert {"Urgent and waiting", "Without an appointment"} <= shown.keys()
    for label, chosen in expected.items():
        number, url = shown.get(label, ("0", ""))
        assert number == str(chosen.sum()), label
        if url:
            listed = client.get(f"{url}&size=250").context["rows"]
            assert sorted(row.code for row in listed) == sorted(export.patient_id[chosen])


def test_detection_and_h_pylori(client, export, today):
    first = today - 600 * DAY
    rows = export[export.day >= first]
    found = rows.finding.isin(["gastric_cancer", "high_grade_neoplasia"]).sum()
    shown = tiles(parsed(signed_in(client), "/dashboard/cases/", **dates(first, today)))
    assert shown["Detection rate"][0] == f"{found / rows.Scoped.sum():.1%}"
    page = parsed(client, "/dashboard/", **dates(first, today))
    steps, counted = cells(page.get_element_by_id("overview-h_pylori")), rows.hp_step.value_counts()
    labels = {"confirm": "Infection to confirm", "cured": "Cured", "stopped": "Stopped"}
    for step, label in labels.items():
        assert words(steps[label]["Patients"]) == str(counted[step])


def entries(rows, *kinds):
    """A row for each entry of these kinds in the exported histories, with its screening's."""
    found = [
        {"at": at, "kind": each["kind"], **each["data"]}
        for at, history in rows.history.items()
        for each in json.loads(history or "[]")
        if each["kind"] in kinds
    ]
    return pd.DataFrame(found).join(rows[["name", "finding", "cancer_stage"]], on="at")


def test_uptake_and_missed_appointments_by_contact_clinic_and_locality(client, export):
    rows = export[export.Referred].assign(contact="No call, letter or text", missed=None)
    told = entries(rows, "referral", "call", "letter_sent", "text_sent", "gastroscopy")
    for at, own in told.groupby("at"):
        is_end = (own.status == "missed") | (own.kind == "gastroscopy")
        before = own[~is_end.cummax()]
        ways = sorted(
            {*before.kind[before.outcome != "no_answer"].str.removesuffix("_sent")} - {"referral"}
        )
        if ways:
            named = ", ".join(ways[:-1]) + f" and {ways[-1]}" if ways[1:] else f"{ways[0]} only"
            rows.loc[at, "contact"] = named.capitalize()
        if is_end.any() and own.status.isin(["booked", "missed"]).any():
            rows.loc[at, "missed"] = own[is_end].status.iloc[0] == "missed"

    def assert_table(panel, groups, **place):
        shown = cells(parsed(client, "/dashboard/works/", **place).get_element_by_id(panel))
        assert {name for name in shown if words(shown[name]["Referred"]) != "0"} == set(groups)
        for name, own in groups.items():
            fractions = [words(cell.find_class("parts")[0]) for cell in [*shown[name].values()][1:]]
            assert fractions == [
                f"{own.Scoped.sum()} / {len(own)}",
                f"{own.missed.dropna().astype(int).sum()} / {own.missed.count()}",
            ], name

    signed_in(client)
    own = rows[rows.clinic == "D001"]
    assert rows.missed.sum() > 5 and rows.contact.nunique() == 8
    assert_table("works-contact", dict(list(rows.groupby("contact"))))
    assert_table("works-places", dict(list(rows.groupby("name"))) | {"Total": rows})
    assert_table(
        "works-places", dict(list(own.groupby("locality"))) | {"Total": own}, clinic="D001"
    )


def test_the_return(client, export, today):
    first, last = today - 640 * DAY, today - 40 * DAY
    book = sheets(
        signed_in(client).get("/dashboard/returns/return.xlsx", dates(first, last)).content
    )
    every, treated = entries(export, "gastroscopy"), entries(export, "treatment")

    def expected(names, first):
        def within(rows):
            return rows[rows.name.isin(names) & pd.to_datetime(rows.on).between(first, last)]

        done, firsts = within(every), within(every.drop_duplicates("at"))
        cases = firsts[firsts.finding.isin(["gastric_cancer", "high_grade_neoplasia"])]
        cancers = (cases.finding == "gastric_cancer").sum()
        early = (cases.cancer_stage == "early").sum()
        biopsied = done["at"][done.biopsies.map(bool).astype(bool)].nunique()
        since = cases["at"].isin(treated["at"]).sum()
        counts = {
            "Screenings": (export.name.isin(names) & export.day.between(first, last)).sum(),
            "Gastroscopies done": len(done),
            "People scoped": done["at"].nunique(),
            "With an endoscopy report": len(done),
            "People biopsied": biopsied,
            "High grade confirmed": len(cases) - cancers,
            "Cancers confirmed": cancers,
            "Early cancers confirmed": early,
            "Treated since": since,
            "Treatments started": within(treated).finding.str.contains("cancer|high").sum(),
        }
        rates = {
            "Detection rate, by date done": (len(cases), done["at"].nunique()),
            "Early diagnosis rate, by date done": (len(cases) - cancers + early, len(cases)),
            "Biopsy rate": (biopsied, done["at"].nunique()),
            "Treatment rate": (since, len(cases)),
        }
        return counts | {name: n / of if of else None for name, (n, of) in rates.items()}

    clinics = list(export.name.unique())
    for name, names in {**{each: [each] for each in clinics}, "Total": clinics}.items():
        year = expected(names, last.replace(month=1, day=1))
        targets = Target.objects.filter(clinic__name__in=names, year=last.year)
        year["Task completion: screening"] = year["Screenings"] / sum(t.screenings for t in targets)
        for title, counted in {"Period": expected(names, first), "Year to date": year}.items():
            assert {key: book[title][name][key] for key in counted} == pytest.approx(counted)
    assert book["Period"]["Total"]["Cancers confirmed"] > 2


def test_the_planner_starts_from_the_sites_pace(client, export, today):
    start = today.replace(day=1) - pd.DateOffset(months=12)
    pace = (export.day >= start).sum() * 365 / (today - start + DAY).days
    page = parsed(signed_in(client), "/dashboard/capacity/")
    assert page.get_element_by_id("id_people").get("value") == str(round(pace))
