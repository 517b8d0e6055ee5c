"""Worker processes that end with their parent.

They are loky's, which unlike the standard library's do not run the caller's script again.
"""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

import loky

from lodkin.errors import LodkinError

T = TypeVar("T")
U = TypeVar("U")


class WorkerDiedError(LodkinError):
    """The process that had a job was killed or crashed."""


def process_pool(size: int) -> Any:
    return loky.ProcessPoolExecutor(
        size,
        initializer=_serve,
        initargs=(os.getpid(),),
        # Loky would take the loaded kernels for a leak, and start the process anew.
        env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},
    )


def mapped(function: Callable[[T], U], jobs: Iterable[T], workers: int | None) -> Generator[U]:
    """`map` in processes. Only a few jobs run ahead of the reader, and closing it stops them."""
    size = workers or loky.cpu_count()
    pool, coming = process_pool(size), deque[Future[U]]()
    try:
        for job in jobs:
            coming.append(pool.submit(function, job))
            if len(coming) > 2 * size:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
    except loky.BrokenProcessPool as error:
        raise WorkerDiedError("a worker died, perhaps for lack of memory") from error
    finally:
        pool.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    gc.set_threshold(100_000)  # A catalogue makes millions of objects, and no cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
