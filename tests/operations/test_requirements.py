import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
EXTRAS = [each for extra in PROJECT["optional-dependencies"].values() for each in extra]
OPTIONAL = {"glmnet", "alibabacloud_dysmsapi20170525", "alibabacloud_tea_openapi", "darabonba"}
NOT_NEEDED_TO_RUN = {*OPTIONAL, "django_stubs_ext"}


def pins(name):
    lines = map(Requirement, (ROOT / name).read_text().splitlines())
    here = [line for line in lines if not line.marker or line.marker.evaluate()]
    assert all(str(line.specifier).startswith("==") for line in here)
    return {canonicalize_name(line.name): str(line.specifier)[2:] for line in here}


@pytest.mark.parametrize(
    ("file", "declared"),
    [("requirements.txt", PROJECT["dependencies"]), ("requirements-dev.txt", EXTRAS)],
)
def test_pins_agree_with_pyproject(file, declared):
    pinned = pins(file)
    for wanted in map(Requirement, declared):
        version = pinned.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"Run `make pins` for {wanted}"


def test_the_tests_run_on_what_a_site_installs():
    assert pins("requirements.txt").items() <= pins("requirements-dev.txt").items()


def test_whatever_the_source_imports_is_pinned():
    imported = set()
    for path in [*ROOT.glob("gcscreen/**/*.py"), *ROOT.glob("scoring/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported.update(alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    libraries = imported - sys.stdlib_module_names - {"gcscreen", "scoring"} - NOT_NEEDED_TO_RUN
    pinned, providers = pins("requirements.txt").keys(), packages_distributions()
    assert not {
        library
        for library in libraries
        if pinned.isdisjoint(map(canonicalize_name, providers.get(library, ())))
    }
