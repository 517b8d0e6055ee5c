"""Training 284 topics for 1,040 sweeps, beside MALLET, tomotopy and gensim.

Each trainer is a whole process that reads the same documents (variant PL). MALLET's import of
them is not timed, and our kernels are compiled beforehand. Those in Python, the peers too, set
the garbage collector as `lodkin` does.
"""

import hashlib
import os
import re
import sys
from collections import Counter
from pathlib import Path

from benchmarks.harness import DATA, ROOT, WORK, install, measure, prepare, report
from lodkin.cli.startup import spare_the_collector

TOPICS, SWEEPS, SEED = 284, 1040, 1
MALLET, TOMOTOPY = WORK / "mallet", WORK / "tomotopy"
CORES = os.cpu_count()
#: For MALLET and for us beside it, of which the fastest counts.
RUNS = 3


def install_peers():
    if not MALLET.exists():
        install("micromamba", "create", "-y", "-p", MALLET, "-c", "conda-forge", "mallet=2.0.8")
    if not TOMOTOPY.exists():
        install(sys.executable, "-m", "pip", "install", "--no-deps", "-t", TOMOTOPY, "tomotopy")


def write_documents(catalogue, file):
    from lodkin.crawl.extract.document import read_document
    from lodkin.settings import Settings
    from lodkin.topics.corpus import document
    from lodkin.values.variant import Variant

    datasets = read_document(catalogue, catalogue.name, Settings())
    documents = filter(None, (document(dataset.profile, Variant.PL) for dataset in datasets))
    lines = (f"{n}\tx\t{' '.join(Counter(bag).elements())}\n" for n, bag in enumerate(documents))
    file.write_text("".join(lines), encoding="utf-8")


def read_documents(file):
    return [line.split()[2:] for line in Path(file).read_text(encoding="utf-8").splitlines()]


def train_lodkin(texts, threads, sweeps=SWEEPS):
    from lodkin.topics.corpus import training_corpus
    from lodkin.topics.gibbs import GibbsSampler

    corpus = training_corpus([Counter(text) for text in texts], sys.maxsize)
    chain = GibbsSampler(corpus, TOPICS, SEED)
    list(chain.run(sweeps, threads))
    state = hashlib.sha256(chain.tokens.topics).hexdigest()
    return f"LL/token: {chain.likelihood() / corpus.tokens} state {state}"


def train_tomotopy(texts, threads):
    sys.path.append(str(TOMOTOPY))
    import tomotopy

    model = tomotopy.LDAModel(k=TOPICS, alpha=1.0, eta=0.01, seed=SEED)
    for text in texts:
        model.add_doc(text)
    model.burn_in, model.optim_interval = 200, 10
    model.train(SWEEPS, workers=threads)
    return f"LL/token: {model.ll_per_word}"


def train_gensim(texts, threads):
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    words = Dictionary(texts)
    bags = [words.doc2bow(text) for text in texts]
    LdaModel(bags, TOPICS, words, passes=10, alpha="auto", eval_every=None, random_state=SEED)
    return ""


TRAINERS = {"lodkin": train_lodkin, "tomotopy": train_tomotopy, "gensim": train_gensim}


def timed(command, **options):
    """A process's cost, and all that it printed."""
    log = WORK / "gibbs.log"
    with log.open("w") as output:
        cost = measure(command, stdout=output, stderr=output, **options)
    return cost, log.read_text()


def run_python(trainer, file, threads):
    child = [sys.executable, "-m", "benchmarks.gibbs", "--train", trainer, file, threads]
    return timed(child, cwd=ROOT)


def run_mallet(file, threads):
    environment = os.environ | {"PATH": f"{MALLET / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    imported = file.with_suffix(".mallet")
    importing = ["--input", file, "--output", imported, "--keep-sequence", "--token-regex", r"\S+"]
    measure(["mallet", "import-file", *importing], env=environment)
    training = (
        f"--num-topics {TOPICS} --alpha {TOPICS} --num-iterations {SWEEPS} --optimize-interval 10 "
        f"--optimize-burn-in 200 --random-seed {SEED} --num-threads {threads} "
        "--show-topics-interval 0"
    )
    command = ["mallet", "train-topics", "--input", imported, *training.split()]
    return timed(command, env=environment)


def fastest(run, *arguments):
    return min((run(*arguments) for _ in range(RUNS)), key=lambda outcome: outcome[0].seconds)


def likelihood(output):
    return float(re.findall(r"LL/token: (\S+)", output)[-1])


def compare(name):
    file = WORK / f"{name}-documents.txt"
    write_documents(DATA / "ranking" / name / "catalogue.ttl.gz", file)
    train_lodkin(read_documents(file), 1, sweeps=1)
    ours, printed = fastest(run_python, "lodkin", file, CORES)
    alone, printed_alone = run_python("lodkin", file, 1)
    report(f"{name}: lodkin", ours.seconds, "s")
    report(f"{name}: lodkin on one thread", alone.seconds, "s")
    report(f"{name}: results of those two runs", len({printed, printed_alone}), "", at_most=1)

    def beside(peer, cost, **target):
        ratio = cost.seconds / ours.seconds
        report(f"{name}: speed against {peer}", ratio, detail=f"{cost.seconds:.1f} s", **target)

    runs = {threads: fastest(run_mallet, file, threads) for threads in sorted({1, 2, CORES})}
    threads, (cost, output) = min(runs.items(), key=lambda run: run[1][0].seconds)
    beside(f"MALLET at its best, with {threads} thread(s)", cost, at_least=3)
    report(f"{name}: the same, with lodkin on one thread", cost.seconds / alone.seconds)
    found, theirs = likelihood(printed), likelihood(output)
    gap, detail = 100 * abs(found / theirs - 1), f"{found:.4f} and {theirs:.4f}"
    report(f"{name}: log-likelihood a token, off MALLET's", gap, "%", at_most=1, detail=detail)
    beside(f"tomotopy with {CORES} threads", run_python("tomotopy", file, CORES)[0])
    beside("gensim (10 variational passes)", run_python("gensim", file, 1)[0])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--train", trainer, file, threads]:
            spare_the_collector()
            print(TRAINERS[trainer](read_documents(file), int(threads)))
        case corpora:
            prepare()
            install_peers()
            for corpus in corpora or ["lodcloud", "socrata"]:
                compare(corpus)
