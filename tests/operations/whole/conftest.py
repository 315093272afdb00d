import shutil
from functools import cache
from types import SimpleNamespace

import pytest

from tests.operations.whole import postgres
from tests.operations.whole.sites import Site


@pytest.fixture(scope="session")
def cluster():
    if not postgres.PG_CTL:
        pytest.skip("PostgreSQL is not installed")
    # Syncing guards against a power cut, which no test makes.
    with postgres.cluster(fsync=False) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def empty(tmp_path_factory):
    """A SQLite site with two clinics, their manager's session and no patients, to copy."""
    site = Site(tmp_path_factory.mktemp("empty"))
    site.run("migrate")
    blank = shutil.copy(site.folder / "gcscreen.sqlite3", tmp_path_factory.mktemp("blank"))
    session = site.call("tests.operations.whole.inside.two_clinics")
    return SimpleNamespace(database=site.folder / "gcscreen.sqlite3", session=session, blank=blank)


@pytest.fixture
def blank_site(empty, tmp_path):
    """With its tables made already, which saves seconds."""
    site = Site(tmp_path / "blank")
    shutil.copy(empty.blank, site.folder)
    return site


@pytest.fixture
def sqlite_site(empty, tmp_path):
    site = Site(tmp_path / "sqlite")
    shutil.copy(empty.database, site.folder)
    return site


@pytest.fixture(scope="session")
def empty_on_postgresql(empty, cluster, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("postgresql"), cluster.new_database())
    site.run("restore", empty.database)
    return site.database_url


@pytest.fixture
def postgresql_site(empty_on_postgresql, cluster, tmp_path):
    site = Site(tmp_path / "postgresql", cluster.new_database(like=empty_on_postgresql))
    (site.folder / "housekeeping").touch()  # Its daily backup would add seconds to every test.
    return site


@pytest.fixture(params=["sqlite_site", "postgresql_site"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def upgraded(cluster, tmp_path_factory):
    """Gives a copy of a release's site after its upgrade. An upgrade takes seconds."""

    @cache
    def original(release, is_on_postgresql):
        url = cluster.new_database() if is_on_postgresql else ""
        site = Site(tmp_path_factory.mktemp("upgraded"), url)
        release.install(site)
        site.run("upgrade")
        return site

    def copy(release, is_on_postgresql=False):
        site, folder = original(release, is_on_postgresql), tmp_path_factory.mktemp("copy")
        shutil.copytree(site.folder, folder, dirs_exist_ok=True)
        return Site(folder, site.database_url and cluster.new_database(like=site.database_url))

    return copy
