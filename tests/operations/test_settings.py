import gzip

import pytest
from django.contrib.staticfiles.storage import staticfiles_storage

from gcscreen.core.data_folder import secret_key, written_whole
from gcscreen.core.environment import database, public_url


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("", ""),
        ("https://Screening.Example.org/", "https://screening.example.org"),
        ("https://screening.example.org:443", "https://screening.example.org"),
        ("https://localhost:8443", "https://localhost:8443"),
    ],
)
def test_a_public_url_is_written_as_a_browser_writes_its_origin(given, origin):
    assert public_url(given) == origin


@pytest.mark.parametrize(
    "given",
    ["http://example.org", "example.org", "https://", "https://a.org/b", "https://a.org:port"],
)
def test_a_public_url_must_be_https_alone(given):
    with pytest.raises(SystemExit, match="must be https://HOST"):
        public_url(given)


def test_only_postgresql_may_be_named(tmp_path):
    with pytest.raises(SystemExit, match="DATABASE_URL must be"):
        database("mysql://localhost/gcscreen", tmp_path)


def test_the_key_is_made_once_and_is_private(tmp_path):
    folder = tmp_path / "new"
    assert secret_key(folder, "") == secret_key(folder, "") != secret_key(tmp_path / "other", "")
    assert (folder.stat().st_mode | (folder / "secret_key").stat().st_mode) & 0o077 == 0
    with pytest.raises(SystemExit, match="cannot be used"):
        secret_key(folder / "secret_key", "")


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), written_whole(path) as draft:
        draft.write_text("ne")
        raise OSError("full")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.django_db
@pytest.mark.parametrize(("address", "status"), [("127.0.0.1", 200), ("192.0.2.7", 403)])
def test_with_no_public_url_only_this_computer_is_served(client, address, status):
    assert client.get("/health/", REMOTE_ADDR=address).status_code == status


def test_static_files_are_compressed_and_cached_by_version(client):
    versioned = client.get(staticfiles_storage.url("css/site.css"), HTTP_ACCEPT_ENCODING="gzip")
    assert versioned["Content-Encoding"] == "gzip"
    assert b".panel" in gzip.decompress(versioned.getvalue())
    assert "immutable" in versioned["Cache-Control"]
    bare = client.get("/static/css/site.css")
    assert "Content-Encoding" not in bare
    assert "immutable" not in bare["Cache-Control"]


def test_pages_are_compressed_to_a_length_that_varies(sign_in):
    client = sign_in("nurse")
    pages = [client.get("/", HTTP_ACCEPT_ENCODING="gzip").content for _ in range(8)]
    assert b"</html>" in gzip.decompress(pages[0])
    assert max(map(len, pages)) - min(map(len, pages)) > 10
