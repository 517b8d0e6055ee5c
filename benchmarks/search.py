"""The quality of search, and its time and memory at 70,000 datasets."""

import random
import subprocess
import sys
import time
from statistics import median

import psutil

from benchmarks.harness import DATA, LODKIN, WORK, chosen, report
from benchmarks.stores import crawl, crawled
from benchmarks.tables import made_up_catalogue
from lodkin import api
from lodkin.ranking.scores import top_k
from tests.web.servers import ask, fetch, server

NDCG_TARGETS = {"lodcloud": 0.75, "lov": 0.52, "socrata": 0.55, "eurostat": 0.86}
SEARCHES = 150
RANK_ALL = """SELECT ?dataset ?score {{
    ?dataset a dcat:Dataset . BIND (lk:{}(?dataset, "public schools") AS ?score)
}} ORDER BY DESC(?score) LIMIT 10"""


def quality():
    for corpus, target in NDCG_TARGETS.items():
        scorer = DATA.parent / "bin" / "score-search", DATA / "ranking" / corpus / "search.tsv"
        search = LODKIN, "search", "--store", crawled(corpus), "--limit", "2000", "--format", "tsv"
        command = [sys.executable, *scorer, *search]
        said = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
        detail, _, figure = said.strip().rpartition(", nDCG@10 ")
        report(f"nDCG@10 of search on {corpus}", float(figure), "", at_least=target, detail=detail)


def milliseconds(search, texts):
    """The median CPU time of one search."""
    times = []
    for text in texts:
        start = time.process_time()
        search(text)
        times.append(time.process_time() - start)
    return 1000 * median(times)


def memory():
    """What a server's processes hold between them, before and after each has searched."""
    for corpus in ("lodcloud", "eurostat"):
        with server(crawled(corpus), "--workers", 4) as (process, url):
            main, megabytes = psutil.Process(process.pid), []
            for path, function in (("?page=1&q=&n=", "textMatch"), ("?q=schools+", "searchScore")):
                for number in range(30):
                    fetch(f"{url}{path}{number}", Accept="text/html")
                    ask(url, RANK_ALL.format(function) + " " * number)
                held = (each.memory_full_info().pss for each in (main, *main.children(True)))
                megabytes.append(sum(held) / 2**20)
        detail = f"{megabytes[0]:.0f} MB before"
        report(
            f"Search adds to four workers, {corpus}",
            megabytes[1] - megabytes[0],
            "MB",
            detail=detail,
        )


def scale():
    store = WORK / "interfaces-tenfold"
    crawl(store, made_up_catalogue(70_000))
    index, chance = api.open_index(store), random.Random(0)

    def by_words(text):
        """Search as it was before it went by meaning."""
        scores = index.searcher.keywords.scores(text)
        return top_k(scores, int((scores > 0).sum()))

    for length in (1, 3, 7):
        titles = (chance.choice(index.model.titles).split() for _ in range(SEARCHES))
        texts = [" ".join(chance.sample(words, min(length, len(words)))) for words in titles]
        ours = milliseconds(lambda text: index.search(text, 10), texts)
        detail = f"by words alone {milliseconds(by_words, texts):.1f} ms"
        report(f"A search of {length} words among 70,000", ours, "ms", detail=detail)
    for function in ("textMatch", "searchScore"):
        api.query(RANK_ALL.format(function), api.Settings(store=store))
        start = time.perf_counter()
        api.query(RANK_ALL.format(function), api.Settings(store=store))
        report(f"Ranking 70,000 by lk:{function}", time.perf_counter() - start, "s")


if __name__ == "__main__":
    for part in chosen(__doc__, [quality, memory, scale]):
        part()
