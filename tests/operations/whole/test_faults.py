"""No acknowledged save is lost or doubled, no import is half stored, and counts stay right."""

import os
import resource
import signal
import subprocess
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Event

from tests.operations.whole.sites import Site, eventually
from tests.operations.whole.visitor import SAMPLE, Visitor, cohort

ONE_PROCESS = ("--processes", "1")
ROWS = 2500


@contextmanager
def saving(port, session):
    """Three nurses who register patients without a pause. Yields the answer for each ID."""
    answers, stop = {}, Event()

    def nurse(letter):
        visitor = Visitor(port, session)
        for number in range(2000):
            answer = answers[f"{letter}{number}"] = visitor.register(f"{letter}{number}")
            if stop.wait(0 if answer.is_saved else 0.1):
                return

    with ThreadPoolExecutor() as pool:
        nurses = pool.map(nurse, "XYZ")
        try:
            yield answers
        finally:
            stop.set()
        list(nurses)


def saved(answers):
    return {code for code, answer in list(answers.items()) if answer.is_saved}


def stored(site, like="%"):
    return Counter(
        code
        for (code,) in site.rows(
            "SELECT code FROM patients_patient p JOIN screening_entry e ON e.patient_id = p.id"
            f" WHERE kind = 'assessment' AND code LIKE '{like}'"
        )
    )


def check_and_resend(site, visitor, answers):
    assert saved(answers) <= stored(site).keys()
    for code in answers.keys() - saved(answers):
        assert visitor.register(code).is_saved
    assert stored(site) - stored(site, "FILE%") == Counter(answers.keys())
    assert site.call("gcscreen.screening.counts.rebuild.counts_are_right")
    assert "Test " not in site.log.read_text()


def import_among_saves(site, visitor, page, answers):
    """The saves come first, since on SQLite they wait for an import that is being stored."""
    eventually(lambda: len(saved(answers)) >= 3)
    visitor.confirm(page)
    eventually(lambda: site.rows("SELECT 1 FROM jobs_job WHERE state <> 'queued'"))


def test_killing_the_server_and_worker_during_saves_and_an_import(site, empty):
    with site.serving(*ONE_PROCESS) as server:
        visitor = Visitor(server.port, empty.session)
        page = visitor.upload(cohort(ROWS, "AB"))
        with saving(server.port, empty.session) as answers:
            import_among_saves(site, visitor, page, answers)
            os.killpg(server.pid, signal.SIGKILL)
    assert len(stored(site, "FILE%")) in (0, ROWS)
    with site.running("worker"), site.serving(*ONE_PROCESS) as server:
        visitor = Visitor(server.port, empty.session)
        assert "Undo this import" in visitor.outcome(page)
        assert list(stored(site, "FILE%").values()) == [1] * ROWS
        check_and_resend(site, visitor, answers)


def test_postgresql_crashing_under_load(postgresql_site, cluster, empty):
    site = postgresql_site
    with site.serving(*ONE_PROCESS) as server:
        visitor = Visitor(server.port, empty.session)
        page = visitor.upload(cohort(ROWS, "AB"))
        with saving(server.port, empty.session) as answers:
            import_among_saves(site, visitor, page, answers)
            cluster.crash()
            try:
                assert visitor.get("/health/").status == 503
                eventually(lambda: len(answers) > len(saved(answers)))
            finally:
                cluster.start()
            before = len(saved(answers))
            eventually(lambda: len(saved(answers)) > before + 6)
        for code in answers.keys() - saved(answers):
            assert "cannot use its database" in answers[code].text
        assert "Undo this import" in visitor.outcome(page)
        assert list(stored(site, "FILE%").values()) == [1] * ROWS
        check_and_resend(site, visitor, answers)


def test_a_full_disk(sqlite_site, empty, tmp_path):
    site, room = sqlite_site, 2 * empty.database.stat().st_size

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    (tmp_path / "a.csv").write_bytes(cohort(ROWS, "AB"))
    refused = site.run("import_file", tmp_path / "a.csv", status=1, preexec_fn=limit_files)
    assert "disk is full" in refused.stderr
    assert not stored(site)
    with (
        site.serving(*ONE_PROCESS, preexec_fn=limit_files) as server,
        saving(server.port, empty.session) as answers,
    ):
        eventually(lambda: len(answers) > len(saved(answers)))
    assert saved(answers)
    assert all("disk is full" in answers[code].text for code in answers.keys() - saved(answers))
    with site.serving(*ONE_PROCESS) as server:
        check_and_resend(site, Visitor(server.port, empty.session), answers)


def test_a_full_disk_during_an_excel_export(sqlite_site, tmp_path):
    (tmp_path / "a.csv").write_bytes(cohort(1000, "AB"))
    sqlite_site.run("import_file", tmp_path / "a.csv")
    folder = tmp_path / "out"
    folder.mkdir()
    sqlite_site.environment["TMPDIR"] = str(folder)
    sqlite_site.run("export_file", tmp_path / "whole.xlsx")
    with zipfile.ZipFile(tmp_path / "whole.xlsx") as book:
        sheet = book.getinfo("xl/worksheets/sheet1.xml").file_size
    # The rows fit, and the disk fills only while the workbook is put together.
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (sheet - 10, sheet - 10))
    refused = sqlite_site.run("export_file", folder / "a.xlsx", status=1, preexec_fn=limit)
    assert "a.xlsx: File too large" in refused.stderr
    assert not list(folder.iterdir())


def test_two_servers_write_the_same_patient(site, empty, tmp_path):
    other = Site(tmp_path / "other", site.database_url) if site.database_url else site
    with (
        site.serving(*ONE_PROCESS) as one,
        other.serving(*ONE_PROCESS) as two,
        ThreadPoolExecutor() as pool,
    ):
        visitors = [Visitor(server.port, empty.session) for server in (one, two)]

        def together(act, *values):
            return list(pool.map(act, visitors, *values))

        def enter(visitor, page, result):
            return visitor.post(f"{page}blood/", seen="{}", **SAMPLE, **result)

        for number in range(5):
            resent = together(Visitor.register, [f"R{number}"] * 2)
            assert resent[0].is_saved and resent[0] == resent[1]
            rivals = together(
                lambda visitor, code, food: visitor.register(code, fried_food=food),
                [f"S{number}"] * 2,
                ["regular", "occasional"],
            )
            assert sorted(answer.status for answer in rivals) == [200, 302]
            pages = [resent[0].location] * 2
            apart = together(enter, pages, [{"g17": "3.0"}, {"hp_igg": "10"}])
            assert all(answer.is_saved for answer in apart)
            clashing = together(enter, pages, [{"pg1": "100"}, {"pg1": "90"}])
            assert sorted(answer.status for answer in clashing) == [200, 302]
    assert stored(site) == {f"{a}{n}": count for a, count in (("R", 4), ("S", 1)) for n in range(5)}
    latest = "SELECT max(id) FROM screening_entry WHERE kind = 'assessment' GROUP BY patient_id"
    whole = 'data LIKE \'%"g17":"3%\' AND data LIKE \'%"hp_igg":"10%\' AND data LIKE \'%"pg1":%\''
    assert len(site.rows(f"SELECT id FROM screening_entry WHERE id IN ({latest}) AND {whole}")) == 5
    assert site.call("gcscreen.screening.counts.rebuild.counts_are_right")


def test_serve_replaces_its_dead_processes_and_leaves_none_behind(tmp_path):
    def children():
        listed = subprocess.run(["pgrep", "-P", str(server.pid), "-f", "spawn_main"], stdout=-1)
        return set(map(int, listed.stdout.split()))

    site = Site(tmp_path / "new")
    with site.serving(*ONE_PROCESS) as server:
        assert "/first-run/" in server.stdout.readline()
        first = eventually(lambda: len(found := children()) == 2 and found)
        for child in first:
            os.kill(child, signal.SIGKILL)
        eventually(lambda: len(children() - first) == 2)
        eventually(lambda: '"hours_since_backup": 0' in Visitor(server.port).get("/health/").text)
        assert "in use" in site.run("serve", "--port", str(server.port), status=1).stderr
        server.kill()
        server.communicate(timeout=30)  # Its output closes once no child holds it.
    assert not any(path.stat().st_mode & 0o077 for path in site.folder.rglob("*"))
