import os
import subprocess
import sys

import pytest

from lodkin.bundled import EXAMPLE
from lodkin.cli.main import COMMANDS
from lodkin.cli.output import print_table, print_tsv
from tests.programs import free_port

NUMERIC = {"gensim", "matplotlib", "networkx", "numba", "numpy", "onnxruntime", "polars", "scipy"}
HEAVY = {"flask", "rdflib", *NUMERIC}


@pytest.mark.parametrize(
    ("arguments", "needed"),
    [
        (["--help"], set()),
        (["query", "SELECT ?title { <dataset/medicines> dcterms:title ?title }"], set()),
        (["status"], set()),
        (["profile", EXAMPLE / "newcomer.ttl"], {"numpy"}),
        (["similar", EXAMPLE / "newcomer.ttl"], {"numpy", "onnxruntime"}),
        (["similar", "medicines"], {"numpy"}),
        (["links", "medicines"], {"numpy"}),
    ],
)
def test_quick_commands_load_no_heavy_library(lodkin, example_store, arguments, needed):
    variables = {"PYTHONPROFILEIMPORTTIME": "1", "LODKIN_STORE": str(example_store)}
    lines = lodkin(*arguments, env=os.environ | variables).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in loaded
    # ONNX Runtime is loaded only where the embedding model is to be had.
    assert needed - {"onnxruntime"} <= loaded & HEAVY <= needed


def test_the_modules_that_scipy_imports_for_nothing_run_only_if_they_are_used():
    script = """
import sys
from lodkin.cli.startup import tune_process
tune_process()
import numpy, scipy.sparse
assert not {"numpy.f2py.f2py2e", "numpy.testing._private"} & set(sys.modules)
numpy.testing.assert_equal(1, 1)"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(lodkin, name):
    assert f"  lodkin {name}" in lodkin(name, "--help").stdout


def test_a_mistyped_command_gets_a_suggestion(lodkin):
    assert "similar" in lodkin("similr", status=2).stderr


@pytest.mark.parametrize("name", ["publish", "validate", "export", "status", "serve"])
def test_a_missing_store_is_one_line_and_is_not_made(lodkin, tmp_path, name):
    # `serve` first looks whether its port is free, and the default one may not be.
    environment = os.environ | {"LODKIN_PORT": str(free_port())}
    (line,) = lodkin(name, cwd=tmp_path, env=environment, status=1).stderr.splitlines()
    assert "lodkin-store" in line
    assert list(tmp_path.iterdir()) == []


def test_a_reader_that_leaves_early_causes_no_noise(example_store):
    command = [sys.executable, "-m", "lodkin", "export", "--store", example_store]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().endswith(b" .\n")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_crawled_text_cannot_steer_the_terminal_or_break_a_row(capsys):
    rows = [("[red]a\x1b[2J", "7"), ("図\tb\nc", "1,000")]
    print_table(("title", "n"), rows)
    print_tsv(("title", "n"), rows)
    assert capsys.readouterr().out.splitlines() == [
        "title           n",
        "----------  -----",
        "[red]a [2J      7",
        "図 b c      1,000",
        "title\tn",
        "[red]a [2J\t7",
        "図 b c\t1,000",
    ]


def test_no_cell_of_tsv_is_a_formula_and_numbers_stay_numbers(capsys):
    print_tsv("abcdef", [("=1+1", "\t@SUM(1)", '"=1"', "-2+3", "-0.5", "-")])
    cells = capsys.readouterr().out.splitlines()[1].split("\t")
    assert cells == ["'=1+1", "' @SUM(1)", '\'"=1"', "'-2+3", "-0.5", "-"]
