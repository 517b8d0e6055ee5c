"""Limits on time and bytes, for a job and for each of its requests."""

import io
import socket
import threading
import time
from typing import Any

from lodkin.errors import Reason, SourceError
from lodkin.settings.net import ClientSettings


class BudgetError(SourceError):
    """A job has no time, bytes or requests left, so there is no use in asking anything else."""


class Budget:
    """What one job may still spend."""

    def __init__(self, settings: ClientSettings) -> None:
        self.settings = settings
        self._end = time.monotonic() + settings.dataset_timeout_seconds
        self._received = 0
        self._lock = threading.Lock()

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def need_seconds(self, seconds: float, name: str) -> None:
        if self.seconds_left <= seconds:
            limit = f"dataset_timeout_seconds ({self.settings.dataset_timeout_seconds:g})"
            raise BudgetError(Reason.TIMED_OUT, f"{name}: exceeds {limit}")

    def need_bytes(self, count: int, name: str) -> None:
        if self._received + count > self.settings.max_download_bytes:
            limit = f"max_download_bytes ({self.settings.max_download_bytes})"
            raise BudgetError(Reason.TOO_LARGE, f"{name}: exceeds {limit}")

    def spend_bytes(self, count: int, name: str) -> None:
        with self._lock:
            self._received += count
        self.need_bytes(0, name)


class Deadline:
    """When one request must be over. A steady flow of bytes puts it off; a trickle does not."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._end = time.monotonic() + budget.settings.request_timeout_seconds

    def seconds_left(self) -> float:
        left = min(self._end - time.monotonic(), self._budget.seconds_left)
        if left <= 0:
            raise TimeoutError
        return left

    def received(self, count: int) -> None:
        settings = self._budget.settings
        # A fast start buys no right to stall later.
        self._end = min(
            self._end + count / settings.min_bytes_per_second,
            time.monotonic() + settings.request_timeout_seconds,
        )

    def reader(self, connection: socket.socket) -> io.BufferedReader:
        """The socket as a file that raises `TimeoutError` once the deadline has passed."""
        return io.BufferedReader(_TimedReader(connection, self))


class _TimedReader(io.RawIOBase):
    def __init__(self, connection: socket.socket, deadline: Deadline) -> None:
        self._connection = connection
        # A socket stays open for as long as a file made from it does.
        self._file = connection.makefile("rb", buffering=0)
        self._deadline = deadline

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._connection.settimeout(self._deadline.seconds_left())
        count = self._file.readinto(buffer) or 0
        self._deadline.received(count)
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
