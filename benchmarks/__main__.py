"""Run every benchmark, each in a process of its own."""

import subprocess
import sys

NAMES = (
    "start",
    "profile",
    "endpoint",
    "crawl",
    "gibbs",
    "ranking",
    "updates",
    "sources",
    "links",
    "duplicates",
    "cocoe",
    "serve",
    "soak",
    "harvest",
    "history",
    "interfaces",
    "search",  # On the largest of those stores.
)

failed = []
for name in NAMES:
    print(f"\n{name}", flush=True)
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    if subprocess.run(command, check=False).returncode:
        failed.append(name)
sys.exit(f"Did not run to their end: {', '.join(failed)}" if failed else 0)
