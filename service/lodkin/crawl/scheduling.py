"""Runs jobs side by side, but never two for one host."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lodkin.crawl.visiting import Job, Outcome, crashed, run
from lodkin.crawl.workers import Workers
from lodkin.settings import Settings

Runner = Callable[[Job], Outcome]


class Scheduler:
    """Each running job has a thread, which waits for a host, a worker process or a cluster."""

    def __init__(self, runner: Runner, *, hosts: int, files: int) -> None:
        self._runner = runner
        self._free = {"hosts": hosts, "files": files}
        self._waiting: dict[frozenset[str], deque[Job]] = {}
        self._busy: set[str] = set()
        self._finished = queue.SimpleQueue[tuple[Job, Outcome]]()
        self.submitted = self.done = 0

    def submit(self, job: Job) -> None:
        """Jobs for the same hosts, or for local files, start in the order given."""
        self._waiting.setdefault(job.hosts, deque()).append(job)
        self.submitted += 1

    def outcomes(self) -> Iterator[list[Outcome]]:
        """What has finished since the last step, until no job is left. More may be submitted."""
        while self.done < self.submitted:
            self._start_what_may()
            finished = [self._finished.get()]
            while not self._finished.empty():
                finished.append(self._finished.get())
            for job, _ in finished:
                self._busy -= job.hosts
                self._free[_sort_of(job.hosts)] += 1
            self.done += len(finished)
            yield [outcome for _, outcome in finished]

    def _start_what_may(self) -> None:
        for hosts, jobs in list(self._waiting.items()):
            while jobs and self._free[_sort_of(hosts)] and self._busy.isdisjoint(hosts):
                self._busy |= hosts
                self._free[_sort_of(hosts)] -= 1
                # A daemon, so that Ctrl-C does not wait for a slow host.
                threading.Thread(target=self._work, args=[jobs.popleft()], daemon=True).start()
            if not jobs:
                del self._waiting[hosts]

    def _work(self, job: Job) -> None:
        try:
            outcome = self._runner(job)
        except BaseException as error:  # A panic in a library is no `Exception`.
            outcome = crashed(job, error)
        self._finished.put((job, outcome))


def _sort_of(hosts: frozenset[str]) -> str:
    return "hosts" if hosts else "files"


@contextmanager
def scheduler_for(settings: Settings, scratch: Path) -> Iterator[Scheduler]:
    """A scheduler whose jobs run on this machine, or on the Dask cluster that is named."""
    with Workers(settings.workers) as workers:

        def locally(job: Job) -> Outcome:
            return run(job, settings, workers, scratch)

        if settings.scheduler is None:
            yield Scheduler(locally, hosts=settings.parallel_hosts, files=workers.count)
            return
        from lodkin.crawl.cluster import cluster

        with cluster(settings, locally) as runner:
            yield Scheduler(runner, hosts=settings.parallel_hosts, files=settings.parallel_hosts)
