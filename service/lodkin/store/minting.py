"""From statements to a snapshot's graph and dump."""

import gzip
from collections.abc import Iterable

import pyoxigraph as ox

from lodkin.store.examples import spell_out_endpoint
from lodkin.store.snapshots import Snapshot
from lodkin.zstd import zstd


def write_statements(snapshot: Snapshot, statements: Iterable[str]) -> None:
    with zstd.open(snapshot.statements_file, "wt", encoding="utf-8", newline="") as file:
        file.writelines(statements)


def mint(snapshot: Snapshot, base_url: str) -> int:
    """Load the snapshot's statements with our IRIs under `base_url`; give the number of triples."""
    graph = ox.Store(snapshot.graph_folder)
    with zstd.open(snapshot.statements_file, "rb") as statements:
        graph.bulk_load(statements, ox.RdfFormat.TURTLE, base_iri=base_url)
    spell_out_endpoint(graph, base_url)
    graph.flush()
    graph.optimize()
    with gzip.open(snapshot.dump_file, "wb", compresslevel=3) as dump:
        graph.dump(dump, ox.RdfFormat.N_QUADS)
    return len(graph)
