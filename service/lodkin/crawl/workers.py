"""Worker processes for the reading and measuring, each of which can die without the others."""

import queue
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

import loky

from lodkin.processes import WorkerDiedError, process_pool

T = TypeVar("T")


class Workers:
    """A pool breaks as a whole when one process dies, so each process is a pool of its own.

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
        except loky.process_executor.ShutdownExecutorError as error:
            raise WorkerDiedError("the crawl has ended") from error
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
            self._pools[number] = process_pool(1)
            return self._pools[number].submit(function, *arguments)
