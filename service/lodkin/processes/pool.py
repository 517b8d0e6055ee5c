"""A pool of worker processes, each of which can die without the others.

They are loky's, which unlike the standard library's do not run the caller's script again.
"""

import gc
import os
import queue
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import chain
from typing import Any, Self, TypeVar

import loky

from lodkin.processes import WorkerDiedError
from lodkin.processes.watchdog import exit_with_parent

T = TypeVar("T")
U = TypeVar("U")

_CLOSED = "its worker was stopped"


class WorkerPool:
    """Runs functions in `count` processes, by default one for each core, started when needed.

    An executor breaks as a whole when one of its processes dies, so each process has its own.
    Leaving the `with` block kills them all, busy or not.
    """

    def __init__(self, count: int | None) -> None:
        self.count: int = count or loky.cpu_count()
        self._executors: list[Any] = [None] * self.count
        self._idle = queue.LifoQueue[int]()
        self._closing = threading.Lock()
        self._closed = False
        for number in range(self.count):
            self._idle.put(number)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._closing:
            self._closed = True
        for executor in filter(None, self._executors):
            executor.shutdown(kill_workers=True)

    def __call__(
        self,
        function: Callable[..., T],
        /,
        *arguments: Any,
        on_start: Callable[[], None] = lambda: None,
    ) -> T:
        """Wait for an idle process, call `on_start` here, and then `function` there."""
        number = self._idle.get()
        on_start()
        try:
            result: T = self._submit(number, function, arguments).result()
        except loky.BrokenProcessPool as error:
            self._executors[number] = None
            raise WorkerDiedError("its worker died, perhaps for lack of memory") from error
        except loky.process_executor.ShutdownExecutorError as error:
            raise WorkerDiedError(_CLOSED) from error
        finally:
            self._idle.put(number)
        return result

    def _submit(self, number: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        with self._closing:
            if self._closed:
                raise WorkerDiedError(_CLOSED)
            if self._executors[number]:
                # One that died while it was idle costs no job.
                with suppress(loky.BrokenProcessPool):
                    return self._executors[number].submit(function, *arguments)
            self._executors[number] = loky.ProcessPoolExecutor(
                1,
                initializer=_prepare_worker,
                initargs=(os.getpid(),),
                # Loky would take the loaded kernels for a leak, and start the process anew.
                env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},
            )
            return self._executors[number].submit(function, *arguments)


def parallel_map(
    function: Callable[[T], U], jobs: Iterable[T], workers: int | None
) -> Generator[U]:
    """`map` in a `WorkerPool`. Only a few jobs run ahead of the reader; closing it stops them."""
    pool, coming = WorkerPool(workers), deque[Future[U]]()
    with ThreadPoolExecutor(pool.count) as threads, pool:
        try:
            for job in jobs:
                coming.append(threads.submit(pool, function, job))
                if len(coming) > 2 * pool.count:
                    yield coming.popleft().result()
            while coming:
                yield coming.popleft().result()
        except WorkerDiedError as error:
            raise WorkerDiedError("a worker died, perhaps for lack of memory") from error


def parallel_batches(
    function: Callable[[Sequence[T]], list[U]], jobs: Sequence[T], size: int, workers: int | None
) -> Generator[U]:
    """`parallel_map` for a function that does `size` jobs at a time, with a result for each."""
    batches = (jobs[at : at + size] for at in range(0, len(jobs), size))
    with closing(parallel_map(function, batches, workers)) as done:
        yield from chain.from_iterable(done)


def _prepare_worker(parent_pid: int) -> None:
    gc.set_threshold(100_000)  # A catalogue makes millions of objects, and no cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    exit_with_parent(parent_pid)
