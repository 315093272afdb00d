import subprocess
import sys

import pytest

from tests.operations.whole.sites import ROOT, Site
from tests.operations.whole.visitor import Visitor

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir")


@pytest.fixture
def wheel(tmp_path):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
    return next(tmp_path.glob("*.whl"))


def test_an_install_runs_the_demo_from_another_folder(wheel, tmp_path):
    target = tmp_path / "installed"
    install = ["install", *OFFLINE, "--target", target, wheel]
    subprocess.run([*PIP, *install], check=True)
    site = Site(tmp_path / "data", program=[target / "bin" / "gcscreen"])
    site.environment |= {"PYTHONPATH": str(target), "GCSCREEN_LANGUAGE": "zh-hans"}
    with site.serving("--screenings", "20", "--processes", "1", command="demo") as server:
        visitor = Visitor(server.port)
        page = visitor.get(visitor.get("/").location)
        assert page.status == 200
        assert "Decision support" not in page.text, "It should be in Chinese"
        assert ".sidebar" in visitor.get("/static/css/site.css").text
