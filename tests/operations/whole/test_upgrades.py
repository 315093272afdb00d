"""What a released version stored opens with the same figures, however the upgrade goes."""

import shutil
import signal
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.operations.releases.stored import RECORDS, RELEASES, Release
from tests.operations.whole.sites import ROOT, Site, contents
from tests.operations.whole.visitor import Visitor

FIRST, IMPORTS = Release("1.0.0"), Release("1.0.0.imports")
RENAMED = {"exchange.Batch": "exchange.Import"}
UNDOING = "from django.core.management import call_command as c; [c('undo_import', n) for n in {}]"
UPGRADING = "from tests.operations.whole.upgrading import *; "

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


@pytest.fixture(params=["sqlite", "postgresql"])
def is_on_postgresql(request):
    return request.param == "postgresql"


@pytest.fixture
def new_site(is_on_postgresql, cluster, tmp_path):
    return Site(tmp_path / "new", cluster.new_database() if is_on_postgresql else "")


def inside(site, call, **expected):
    return site.run("shell", "--no-imports", "-c", UPGRADING + call, **expected)


def grown(before, after):
    """The names whose count has risen. None may have fallen."""
    assert not Counter(before) - Counter(after)
    return {name for name, count in before.items() if after[name] > count}


@each_release
def test_a_site_upgrades_in_place_with_nothing_lost(release, is_on_postgresql, upgraded):
    site = upgraded(release, is_on_postgresql)
    release.assert_same_figures(site)
    stored, found = release.read("json"), site.call(RECORDS)
    del stored["records"]["screening.Tally"]  # How the counts are packed may change.
    records = {RENAMED.get(name, name): count for name, count in stored.pop("records").items()}
    # An upgrade adds an entry, and audits it, where it changes what a clinician should know.
    assert grown(records, found.pop("records")) <= {"screening.Entry", "audit.AuditEvent"}
    assert grown(stored.pop("entries"), found.pop("entries")) <= {"assessment"}
    assert found == stored
    named = site.rows("SELECT name, character_key, birth_year FROM patients_patient")
    chinese = [row for row in named if row[0].isalpha() and not row[0].isascii()]
    assert chinese and all(name == key and year for name, key, year in chinese)


@pytest.mark.parametrize(
    ("release", "into"),
    [(IMPORTS, "sqlite_site"), (FIRST, "postgresql_site")],
    ids=["sqlite", "postgresql"],
)
def test_a_backup_restores_with_the_same_figures(release, into, request, tmp_path):
    site = request.getfixturevalue(into)
    site.run("restore", release.unpack("xz", tmp_path / "backup"))
    release.assert_same_figures(site)


@each_release
def test_an_identified_export_imports_with_the_same_figures(release, blank_site, tmp_path):
    site, export = blank_site, release.unpack("export.csv.xz", tmp_path / "export.csv")
    site.run("import_file", export, "--create-clinics")
    release.assert_same_figures(site, from_export=True)


@each_release
def test_an_upgraded_record_can_be_derived_again_as_it_is(release, upgraded):
    site = upgraded(release)
    assert site.call("tests.operations.releases.replaying.patients_who_would_change") == []


def test_imports_from_before_the_upgrade_can_be_undone_latest_first(upgraded):
    site = upgraded(IMPORTS)
    stored = "SELECT id FROM exchange_import WHERE state = 'imported' ORDER BY at DESC"
    numbers = [number for (number,) in site.rows(stored)]
    site.run("shell", "--no-imports", "-c", UNDOING.format(numbers))
    left = f"SELECT count(*) FROM screening_statement WHERE import_id IN {tuple(numbers)}"
    assert site.rows(left) == site.rows("SELECT count(*) FROM screening_waitingrow") == [(0,)]
    site.run("recount", "--check")


def test_an_import_that_was_queued_before_the_upgrade_is_stored_after_it(upgraded):
    site = upgraded(IMPORTS)
    site.call("tests.jobs.running.run_jobs")
    assert site.rows("SELECT code FROM patients_patient WHERE code > '030'") == [("032",)]


def test_an_upgrade_that_is_killed_at_each_stage_finishes_on_the_next_start(new_site, tmp_path):
    FIRST.install(new_site)
    for step in ("migration", "migration", "patients", "counts"):
        inside(new_site, f"killed_at_the_second({step!r})", status=-signal.SIGKILL)
        if step == "patients":
            assert new_site.rows("SELECT resume_at FROM core_derivation") == [(100,)]
    FIRST.assert_same_figures(new_site)
    (kept,) = new_site.folder.glob("backups/upgrade-*")
    assert contents(kept) == contents(FIRST.unpack("xz", tmp_path / "stored"))


def test_several_processes_share_an_upgrade_and_others_wait_for_it(tmp_path):
    site = Site(tmp_path / "new")
    FIRST.install(site)
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(inside, [site] * 3, ["in_several_processes()"] * 3))
    assert sorted("100%" in run.stderr for run in runs) == [False, False, True]
    FIRST.assert_same_figures(site)


def test_reordered_labels_change_no_figure_and_stop_a_server_left_running(
    is_on_postgresql, upgraded, tmp_path
):
    new_site, edited = upgraded(FIRST, is_on_postgresql), tmp_path / "edited"
    for name in ("gcscreen", "scoring", "tests/operations/releases"):
        shutil.copytree(ROOT / name, edited / name)
    with (edited / "scoring/options.py").open("a") as options:
        options.write("CANCER_STAGES = dict(reversed(CANCER_STAGES.items()))\n")
    program = (sys.executable, shutil.copy(ROOT / "manage.py", edited))
    profiles = "SELECT profile FROM screening_screening ORDER BY id"
    with new_site.serving("--processes", "1") as old_server:
        visitor, before = Visitor(old_server.port), new_site.rows(profiles)
        assert visitor.get("/health/").status == 200
        FIRST.assert_same_figures(Site(new_site.folder, new_site.database_url, program))
        assert new_site.rows(profiles) != before
        assert visitor.get("/health/").status == 503
        assert "being upgraded" in visitor.get("/").text
