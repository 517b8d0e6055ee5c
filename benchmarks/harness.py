"""What the benchmarks share: the loopback guard, timing of whole processes, and the report."""

import argparse
import csv
import os
import runpy
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
WORK = ROOT / "benchmarks" / "work"
DATA = ROOT.parent / "shared" / "data"
DUMPS = DATA / "dumps"
LODKIN = str(Path(sys.executable).with_name("lodkin"))


def prepare():
    """Confine this process and its children to loopback, and let them share embedded texts."""
    if not DATA.is_dir():
        print("skipped: the real data is not in ../shared/data")
        raise SystemExit(0)
    loopback = ROOT / "tests" / "loopback"
    runpy.run_path(str(loopback / "sitecustomize.py"))
    os.environ.update(PYTHONPATH=str(loopback), HF_HUB_OFFLINE="1")
    os.environ.setdefault("LODKIN_EMBEDDING_CACHE", str(WORK / "embeddings"))
    WORK.mkdir(exist_ok=True)


def chosen(description, usual, on_request=()):
    """The parts that the command line names, or else the usual ones. Each is a function."""
    parts = {part.__name__: part for part in (*usual, *on_request)}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    names = parser.parse_args().parts
    if unknown := set(names) - parts.keys():
        parser.error(f"no such part: {min(unknown)}")
    prepare()
    return [parts[name] for name in names] or usual


def dump_sources():
    """A row for each real dump, with its file, its triples and how strictly it parses."""
    with (DUMPS / "SOURCES.tsv").open(encoding="utf-8") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def install(*command):
    """Fetch a peer: the one thing that may go beyond loopback."""
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": ""})


@contextmanager
def building(file):
    """A run that is stopped leaves no half-made input for the next."""
    draft = file.with_suffix(".partial")
    yield draft
    draft.rename(file)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    #: Of the largest single process.
    peak_megabytes: float


def measure(command, *, status=0, **options):
    """Run a command to its end, with its output thrown away unless `stdout` says otherwise."""
    options.setdefault("stdout", subprocess.DEVNULL)
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], **options)
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise subprocess.CalledProcessError(process.returncode, command)
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def report(what, value, unit="×", *, at_least=None, at_most=None, detail=""):
    """Print one figure beside its target."""
    verdict = ""
    if at_least is not None:
        verdict = f"target ≥ {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        verdict = f"target ≤ {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    print(f"{what:<68} {value:>9.4g} {unit:<4} {verdict:<24} {detail}".rstrip(), flush=True)
