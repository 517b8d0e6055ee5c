"""The quality of the ranking and of link targets, the time of a query, and publishing at scale.

python -m benchmarks.ranking [--full] [quality] [links] [queries] [scale]

Stores and embedded texts are kept in benchmarks/work; the first run embeds for some minutes.
`scale` compares 2,000 datasets with 20,000, or with --full 10,000 with 100,000.
"""

import csv
import os
import random
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from datetime import UTC, datetime
from functools import cache
from statistics import mean, median
from urllib.parse import urlsplit

import numpy as np
from msgspec.structs import replace

from benchmarks.harness import LODKIN, WORK, measure, prepare, report
from lodkin import api
from lodkin.store.records import open_records
from lodkin.values.description import DeclaredLinks
from lodkin.values.profile import Partition
from lodkin.values.record import Record, State

DATA = prepare()
NDCG_TARGETS = {"lodcloud": 0.64, "lov": 0.36, "socrata": 0.50}
LISTED_TARGETS = 100
RECALL_QUERIES = 500


@cache
def crawled(corpus):
    store = WORK / f"ranking-{corpus}"
    catalogue = DATA / "ranking" / corpus / "catalogue.ttl.gz"
    measure(
        [LODKIN, "crawl", "--no-follow", "--store", store, catalogue], stderr=subprocess.DEVNULL
    )
    return store


def datasets_of(corpus):
    with open_records(crawled(corpus)) as records:
        return [record.dataset for record in records]


def recorded(name, datasets):
    """A fresh store that has records of these datasets, and is not yet published."""
    store = WORK / f"ranking-{name}"
    shutil.rmtree(store, ignore_errors=True)
    store.mkdir()
    now = datetime.now(UTC)
    with open_records(store, create=True) as records, records.transaction():
        for number, dataset in enumerate(datasets):
            slug = f"dataset-{number}"
            records.put(Record(slug=slug, dataset=dataset, state=State.DESCRIBED, described_at=now))
    return store


def described(dataset, **changes):
    return replace(dataset, description=replace(dataset.description, **changes))


def quality():
    for corpus, target in NDCG_TARGETS.items():
        scorer = DATA.parent / "bin" / "score-ranking", DATA / "ranking" / corpus / "labels.tsv"
        similar = (
            LODKIN,
            "similar",
            "--store",
            crawled(corpus),
            "--limit",
            "2000",
            "--format",
            "tsv",
        )
        said = subprocess.check_output([sys.executable, *scorer, *similar], text=True)
        detail, _, figure = said.strip().rpartition(", nDCG@10 ")
        report(f"nDCG@10 on {corpus}", float(figure), "", at_least=target, detail=detail)


def average_precision(ranked, wanted):
    hits = np.array([iri in wanted for iri in ranked])
    return (hits * hits.cumsum() / np.arange(1, len(hits) + 1)).sum() / len(wanted)


def links_of(corpus):
    """Each dataset that has links is asked about without them."""
    linked = defaultdict(set)
    with (DATA / "ranking" / corpus / "links.tsv").open(encoding="utf-8") as file:
        for source, target in csv.reader(file, delimiter="\t"):
            linked[source].add(target)
    datasets = {dataset.description.iri: dataset for dataset in datasets_of(corpus)}
    store = recorded(
        f"{corpus}-links",
        (
            described(dataset, links=tuple(map(DeclaredLinks, sorted(linked.get(iri, ())))))
            for iri, dataset in datasets.items()
        ),
    )
    measure([LODKIN, "publish", "--store", store], stderr=subprocess.DEVNULL)
    index, precisions = api.open_index(store), defaultdict(list)
    for iri, wanted in linked.items():
        others = Counter(to for source in linked if source != iri for to in linked[source])
        del others[iri]
        rankings = {
            "ours": [each.iri for each in index.links(datasets[iri], LISTED_TARGETS).targets],
            "most linked": sorted(others, key=lambda to: (-others[to], to))[:LISTED_TARGETS],
            "similarity": [k.iri for k in index.similar(iri, LISTED_TARGETS, reasons=False)],
        }
        for name, ranked in rankings.items():
            precisions[name].append(average_precision(ranked, wanted))
    ours = mean(precisions.pop("ours"))
    for name, theirs in precisions.items():
        detail = f"MAP {ours:.3f} against {mean(theirs):.3f}, {len(linked)} queries"
        what = f"Link targets on {corpus}, against {name}"
        report(what, ours / mean(theirs), at_least=1, detail=detail)


def links():
    links_of("lodcloud")
    links_of("lov")


def queries():
    store = crawled("socrata")
    slugs = api.open_index(store).slugs
    dump = DATA / "dumps" / "diseasome.nt.gz"
    many = "similar", *slugs[:3000], "--limit", "2000", "--format", "tsv"
    for what, arguments, runs in (
        ("similar, one indexed dataset", ("similar", slugs[0]), 5),
        ("similar, 3,000 indexed datasets, 2,000 rows each", many, 1),
        ("similar, a new dump (Diseasome)", ("similar", dump), 3),
        ("links, one indexed dataset", ("links", slugs[0]), 5),
        ("links, a new dump (Diseasome)", ("links", dump), 3),
    ):
        costs = [measure([LODKIN, *arguments, "--store", store]) for _ in range(runs)]
        detail = f"{median(cost.cpu_seconds for cost in costs):.2f} s of CPU"
        report(f"socrata: {what}", median(cost.seconds for cost in costs), "s", detail=detail)


def crossed(size):
    """Made-up tables, each with one real table's prose and the columns of another of its portal.

    So they differ from each other, while nearly all their texts are in the embedding cache.
    """
    real, portals, chance = datasets_of("socrata"), defaultdict(list), random.Random(0)
    for dataset in real:
        portals[urlsplit(dataset.description.iri).netloc].append(dataset)
    for number in range(size):
        prose = chance.choice(real)
        columns = chance.choice(portals[urlsplit(prose.description.iri).netloc]).profile
        iri = f"http://tables.example/{number}"
        terms = {term: f"{iri}/{term.rpartition('/')[2]}" for term in columns.labels}
        declared = replace(
            columns,
            properties=tuple(map(Partition, terms.values())),
            labels={terms[term]: label for term, label in columns.labels.items()},
        )
        yield described(prose, iri=iri, aliases=(), declared=declared)


def recall(index):
    """The share of the exact 20 nearest that is published; a tie with the last counts."""
    shares = []
    for position in random.Random(0).sample(range(len(index.slugs)), RECALL_QUERIES):
        _, exact = index.nearest(position, 20)
        shares.append(sum(kin.score >= exact[-1] for kin in index.model.kin(position)) / 20)
    return mean(shares)


def scale():
    small, large = (10_000, 100_000) if "--full" in sys.argv else (2_000, 20_000)
    costs = {}
    for size in (small, large):
        store = recorded(size, crossed(size))
        costs[size] = cost = measure([LODKIN, "publish", "--store", store])
        detail = f"{cost.cpu_seconds:.0f} s of CPU, {cost.peak_megabytes:.0f} MB"
        report(f"Publishing {size:,} datasets", cost.seconds, "s", detail=detail)
    ratio = costs[large].seconds / costs[small].seconds
    report(f"Publishing {large:,} datasets against {small:,}", ratio, at_most=15)
    report(f"Memory for {large:,}", costs[large].peak_megabytes / 1024, "GB", at_most=6)
    report(f"Recall@20 among {large:,}", recall(api.open_index(store)), "", at_least=0.95)


if __name__ == "__main__":
    os.environ.setdefault("LODKIN_EMBEDDING_CACHE", str(WORK / "embeddings"))
    parts = {part.__name__: part for part in (quality, links, queries, scale)}
    for name in [word for word in sys.argv[1:] if word != "--full"] or parts:
        parts[name]()
