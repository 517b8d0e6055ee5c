"""The wheel, built from the source archive as an installer would."""

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.programs import run

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "service" / "lodkin"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def files_in(folder):
    return {
        Path(parent, name).relative_to(folder)
        for parent, _, names in os.walk(folder, followlinks=True)
        for name in names
        if "__pycache__" not in parent
    }


def test_the_wheel_holds_the_vocabulary_shapes_templates_and_example(installed):
    assert files_in(installed / "lodkin") == files_in(PACKAGE)
    assert Path("bundled/vocab/core.ttl") in files_in(installed / "lodkin")


def lend_compiled_kernels(copy):
    """Saves a minute. Numba takes a cached kernel if its source has the same time and size."""
    for cached in PACKAGE.rglob("*.nb[ic]"):
        folder = copy / cached.parent.relative_to(PACKAGE)
        folder.mkdir(exist_ok=True)
        shutil.copy(cached, folder)
    for source in PACKAGE.rglob("*.py"):
        shutil.copystat(source, copy / source.relative_to(PACKAGE))


@pytest.mark.usefixtures("example_store")
def test_the_main_job_runs_outside_the_checkout(installed, lodkin, tmp_path):
    lend_compiled_kernels(installed / "lodkin")
    path = os.pathsep.join([str(installed), os.environ["PYTHONPATH"]])
    place = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}}
    where = [sys.executable, "-c", "import lodkin.bundled as b; print(b.VOCAB.resolve())"]
    assert run(*where, **place).stdout.startswith(str(installed))
    lodkin("example", **place)
    dumps = [f"example/dumps/{name}.ttl" for name in ("medicines", "disease-genes", "boreholes")]
    lodkin("crawl", "--no-follow", *dumps, **place)
    assert "conforms" in lodkin("validate", **place).stdout
    kin = lodkin("similar", "medicines", "--format", "tsv", **place).stdout
    assert "disease-genes" in kin.splitlines()[1]
