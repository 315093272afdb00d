import base64
import sqlite3
from contextlib import closing

from tests.operations.releases.stored import RELEASES, Release
from tests.operations.whole.sites import Site, contents, eventually
from tests.operations.whole.visitor import Visitor


def test_a_site_moves_to_postgresql_and_back_unchanged(postgresql_site, upgraded, tmp_path):
    before, after, clinic = tmp_path / "before", tmp_path / "after", upgraded(RELEASES[0])
    clinic.run("backup", before)
    with closing(sqlite3.connect(before)) as file, file:
        file.execute("UPDATE sqlite_sequence SET seq = 9000 WHERE name = 'patients_patient'")
    indexes = "SELECT indexdef FROM pg_indexes UNION ALL SELECT conname FROM pg_constraint"
    schema = sorted(postgresql_site.rows(indexes))
    postgresql_site.run("restore", before)
    postgresql_site.run("backup", after)
    assert contents(after) == contents(before)
    assert sorted(postgresql_site.rows(indexes)) == schema
    assert postgresql_site.rows("SELECT nextval('patients_patient_id_seq') > 9000") == [(True,)]
    postgresql_site.run("recount", "--check")
    assert (before.stat().st_mode | after.stat().st_mode) & 0o077 == 0


def test_an_upgrade_is_backed_up_first_and_an_older_backup_is_upgraded(sqlite_site, tmp_path):
    table = "SELECT 1 FROM sqlite_master WHERE name = 'django_session'"
    with closing(sqlite3.connect(sqlite_site.folder / "gcscreen.sqlite3")) as file:
        file.executescript(
            "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'"
        )
    sqlite_site.run("backup", tmp_path)
    assert sqlite_site.rows(table)
    (older,) = sqlite_site.folder.glob("backups/upgrade-*")
    assert "django_session" not in contents(older)
    other = Site(tmp_path / "other")
    other.run("restore", older)
    assert other.rows(table)
    assert other.rows("SELECT count(*) FROM clinics_clinic") == [(2,)]


def test_backup_refuses_where_there_is_no_site(tmp_path):
    site, out = Site(tmp_path / "site"), tmp_path / "out"
    assert "There is no site" in site.run("backup", out, status=1).stderr
    assert not list(site.folder.glob("*.sqlite3"))
    site.run("report")  # Any other command makes an empty database.
    assert "There is no site" in site.run("backup", out, status=1).stderr
    assert not out.exists()


def test_postgresql_gets_a_daily_backup(postgresql_site):
    (postgresql_site.folder / "housekeeping").unlink()
    with postgresql_site.serving("--processes", "1") as server:
        eventually(lambda: '"hours_since_backup": 0' in Visitor(server.port).get("/health/").text)
    (daily,) = postgresql_site.folder.glob("backups/daily-*")
    assert len(contents(daily)["clinics_clinic"]) == 2


def test_the_apps_and_codes_of_1_0_0_work_and_are_not_in_a_new_backup(blank_site, tmp_path):
    site, moved = Site(tmp_path / "site"), blank_site
    Release("1.0.0").install(site)
    [(key,)] = site.rows("SELECT key FROM otp_totp_totpdevice")
    [(patients,)] = site.rows("SELECT count(*) FROM patients_patient")
    codes = [code for (code,) in site.rows("SELECT token FROM otp_static_statictoken")]
    assert f"Patients: {patients}" in site.run("backup", tmp_path / "new").stderr
    saved = (tmp_path / "new").read_bytes()
    assert not [secret for secret in (key, *codes) if secret.encode() in saved]

    def accepted(site):
        now = base64.b32encode(bytes.fromhex(key)).decode()
        return site.call("tests.operations.whole.inside.accepted", "manager", now, codes[0])

    assert accepted(site) == {"app": True, "recovery": True}
    moved.environment["GCSCREEN_SECRET_KEY"] = "$another machine's key"
    assert "old site's secret key: 1" in moved.run("restore", tmp_path / "new").stderr
    assert accepted(moved) == {"app": False, "recovery": True}
    assert not (moved.folder / "secret_key").exists(), "A key that starts with $ was ignored"
