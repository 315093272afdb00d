"""Imports and undos that run at the same time, in processes of their own."""

from concurrent.futures import ThreadPoolExecutor

from tests.operations.whole.visitor import cohort

ROWS = 800


def together(site, *commands):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda command: site.run(*command), commands))


def test_imports_that_share_patients_and_an_undo_among_them_lose_nobody(site, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_bytes(cohort(ROWS, "AB"))
    runs = together(site, ("import_file", path), ("import_file", path))
    first, second = (run.stdout.rpartition("Import: ")[2].strip() for run in runs)
    together(site, ("undo_import", first), ("undo_import", second), ("import_file", path))
    for table in ("patients_patient", "screening_screening", "screening_statement"):
        assert site.rows(f"SELECT count(*) FROM {table}") == [(ROWS,)]
    site.run("recount", "--check")
