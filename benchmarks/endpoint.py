"""Profiling an endpoint that holds Diseasome, beside rdfsolve: `python -m benchmarks.endpoint`.

Both ask one Oxigraph server. Requests are counted in a run through a proxy; times are the best of
some whole-process runs without it, taken in turns.
"""

import tempfile
import venv

from benchmarks.harness import DUMPS, LODKIN, WORK, install, measure, prepare, report
from tests.crawl.endpoints.proxy import forward
from tests.crawl.net.site import Site
from tests.programs import oxigraph_server

RDFSOLVE = "rdfsolve==0.1.0"
MINE = "import rdfsolve, sys; rdfsolve.mine_schema(sys.argv[1], dataset_name='d').to_void_graph()"
RUNS = 3


def install_rdfsolve():
    """Its dependencies are many, so it gets an environment of its own."""
    folder = WORK / "rdfsolve"
    python = folder / "bin" / "python"
    if not any(folder.glob("lib/*/site-packages/rdfsolve")):
        venv.create(folder, with_pip=True)
        install(python, "-m", "pip", "install", "--quiet", RDFSOLVE)
    return python


def main():
    prepare()
    python, dump = install_rdfsolve(), DUMPS / "diseasome.nt.gz"
    commands = {
        "rdfsolve": [python, "-c", MINE],
        "read whole": [LODKIN, "profile", "--no-follow"],
        "counted and sampled": [LODKIN, "profile", "--no-follow", "--sample-triples", "5000"],
    }
    with tempfile.TemporaryDirectory() as folder, oxigraph_server(folder, dump) as url:
        requests = {}
        for name, command in commands.items():
            with Site() as proxy:
                proxy.routes["/query"] = forward(url)
                measure([*command, proxy.url("/query")], cwd=WORK)
            requests[name] = len(proxy.seen)
        seconds = dict.fromkeys(commands, float("inf"))
        for _ in range(RUNS):
            for name, command in commands.items():
                seconds[name] = min(seconds[name], measure([*command, url], cwd=WORK).seconds)
    for name in list(commands)[1:]:
        for what, costs in (("requests", requests), ("seconds", seconds)):
            report(
                f"Diseasome {name}: share of rdfsolve's {what}",
                costs[name] / costs["rdfsolve"],
                at_most=1 / 3,
                detail=f"{costs[name]:.3g} against {costs['rdfsolve']:.3g}",
            )


if __name__ == "__main__":
    main()
