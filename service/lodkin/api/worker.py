"""The main program of a process that `lodkin.api.workers` starts."""

import os
import pickle
import resource
import sys
import threading
import traceback
from enum import Enum, auto
from multiprocessing.connection import Connection

from lodkin.errors import LodkinError

_parent: Connection


class Message(Enum):
    EMITTED = auto()
    RETURNED = auto()
    RAISED = auto()


def emit(chunk: bytes) -> None:
    """Send part of a job's output ahead of its result, so that the worker need not hold it."""
    _send(Message.EMITTED, chunk)


def main(descriptor: int, stack_megabytes: int) -> None:
    global _parent
    _parent = Connection(descriptor)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    threading.stack_size(stack_megabytes << 20)
    threading.Thread(target=_work).start()
    # Standard input ends when the parent does, even under `kill -9`: no job outlives its limits.
    sys.stdin.buffer.read()
    os._exit(0)


def _send(kind: Message, value: object) -> None:
    _parent.send_bytes(pickle.dumps((kind, value)))


def _work() -> None:
    try:
        while True:
            function, arguments = _parent.recv()
            try:
                _send(Message.RETURNED, function(*arguments))
            except LodkinError as error:
                _send(Message.RAISED, error)
    except (EOFError, ConnectionError):
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
