"""What the benchmarks share: the loopback guard, timing of whole processes, and the report."""

import os
import runpy
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
WORK = ROOT / "benchmarks" / "work"
LODKIN = str(Path(sys.executable).with_name("lodkin"))


def prepare():
    """Confine this process and its children to loopback; give the folder of the real data."""
    loopback = ROOT / "tests" / "loopback"
    runpy.run_path(str(loopback / "sitecustomize.py"))
    os.environ.update(PYTHONPATH=str(loopback), HF_HUB_OFFLINE="1")
    WORK.mkdir(exist_ok=True)
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        print("skipped: the real data is not in ../shared/data")
        raise SystemExit(0)
    return data


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    #: Of the largest single process.
    peak_megabytes: float


def measure(command, **options):
    """Run a command to its end, with its output thrown away unless `stdout` says otherwise."""
    options.setdefault("stdout", subprocess.DEVNULL)
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], **options)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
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
