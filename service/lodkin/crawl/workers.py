"""Worker processes for the reading and measuring, each of which can die without the others."""

import gc
import os
import queue
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

import loky

from lodkin.errors import LodkinError

T = TypeVar("T")


class WorkerDiedError(LodkinError):
    """The process that had a job was killed or crashed."""


class Workers:
    """A pool breaks as a whole when one process dies, so each process is a pool of its own.

    They are loky's, which unlike the standard library's do not run the caller's script again.
    A process starts when it is first needed.
    """

    def __init__(self, count: int | None) -> None:
        self.count: int = count or loky.cpu_count()
        self._pools: list[Any] = [None] * self.count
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
        for pool in filter(None, self._pools):
            pool.shutdown(kill_workers=True)

    def __call__(
        self, function: Callable[..., T], /, *arguments: Any, on_start: Callable[[], None]
    ) -> T:
        number = self._idle.get()
        on_start()
        try:
            result: T = self._submit(number, function, arguments).result()
        except loky.BrokenProcessPool as error:
            self._pools[number] = None
            raise WorkerDiedError("its worker died, perhaps for lack of memory") from error
        finally:
            self._idle.put(number)
        return result

    def _submit(self, number: int, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        with self._closing:
            if self._closed:
                raise WorkerDiedError("the crawl has ended")
            if self._pools[number]:
                # One that died while it was idle costs no dataset.
                with suppress(loky.BrokenProcessPool):
                    return self._pools[number].submit(function, *arguments)
            self._pools[number] = loky.ProcessPoolExecutor(
                1,
                initializer=_serve,
                initargs=(os.getpid(),),
                # Loky would take the loaded kernels for a leak, and start the process anew.
                env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},
            )
            return self._pools[number].submit(function, *arguments)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the crawl, and end when it does, even by `kill -9`."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    gc.set_threshold(100_000)  # A catalogue makes millions of objects, and no cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
