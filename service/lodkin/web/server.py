"""The production server: the app under Granian, in a process for each core."""

import asyncio
import atexit
import gc
import os
import resource
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import loky
import psutil
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels

from lodkin.errors import LodkinError
from lodkin.index.embedder import sharing_embedder
from lodkin.processes.event_loop import adopt
from lodkin.processes.watchdog import exit_with_parent
from lodkin.settings import Settings
from lodkin.web.base_change import BaseChange

#: Granian counts a request whose client is slow too, so it must not be the one to refuse.
_MAX_REQUESTS = 1 << 20
#: How long a thread that renders a page may keep the event loop waiting.
_SWITCH_SECONDS = 0.001
_STOP_SECONDS = 10
_ACCESS_LINE = '%(addr)s "%(method)s %(path)r" %(status)d %(dt_ms).1f ms'
_LOGGING = {
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "loggers": {
        name: {"handlers": ["stderr"], "level": "INFO", "propagate": False}
        for name in ("lodkin", "_granian", "granian.access")
    },
}


def listening_address(settings: Settings) -> str:
    """The IP address to listen on, once it is known that the port is free there.

    Granian shares a port with whatever else allows that, so a second server would otherwise
    start without a word, and take half of the first one's requests.
    """
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
        family, *_, address = min(found)  # IPv4 first, as the default base URL is.
        with socket.create_server(address, family=family):
            return str(address[0])
    except OSError as error:
        is_lookup = isinstance(error, socket.gaierror)
        cause = error.strerror if is_lookup else os.strerror(error.errno or 0)
        raise LodkinError(f"Cannot listen on {settings.host}:{settings.port}: {cause}") from None


def serve(
    settings: Settings, address: str, on_ready: Callable[[], None], change: BaseChange | None
) -> None:
    """Serve until SIGINT or SIGTERM. `on_ready` is called once connections are accepted."""
    _allow_all_files()
    # For the processes that start from here. A request takes and frees many small blocks, and by
    # default glibc keeps only 7 of each size at hand.
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.tcache_count=256")
    server = Granian(
        "lodkin",
        address=address,
        port=settings.port,
        interface=Interfaces.RSGI,
        # With HTTP/2 on, a connection that sends nothing at all is never timed out.
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(header_read_timeout=_milliseconds(settings)),
        workers=settings.workers or loky.cpu_count(),
        backpressure=_MAX_REQUESTS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=_STOP_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig=_LOGGING,
        log_access=settings.access_log,
        log_access_format=_ACCESS_LINE,
    )
    announce = partial(_when_listening, (address, settings.port), on_ready)
    server.on_startup(threading.Thread(target=announce, daemon=True).start)
    with tempfile.TemporaryDirectory(prefix="lodkin-") as folder, sharing_embedder(Path(folder)):
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        server.serve(target_loader=partial(_load, settings, change, os.getpid()), wrap_loader=False)


def _when_listening(address: tuple[str, int], call: Callable[[], None]) -> None:
    while True:
        try:
            socket.create_connection(address).close()
        except OSError:
            time.sleep(0.02)
        else:
            return call()


def _load(settings: Settings, change: BaseChange | None, parent_pid: int) -> Any:
    """Runs in each of the server's processes."""
    from lodkin.web.app import create_app
    from lodkin.web.rsgi import RsgiApplication

    gc.freeze()  # Or each full collection walks all that has been imported.
    adopt(loop := asyncio.get_event_loop())
    loop.call_soon(_drop_stalled_readers, settings)
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = create_app(settings, change)
    engine = app.extensions["engine"]
    engine.prepare(app.extensions["live"].current().snapshot)
    engine.workers.start_spare()
    threading.Thread(target=app.extensions["live"].release_old_snapshots, daemon=True).start()
    exit_with_parent(parent_pid)  # Else this would keep the port after a `kill -9`.
    # Granian's threads panic if they call into an interpreter that is being torn down.
    atexit.register(os._exit, 0)
    return RsgiApplication(app.extensions["middleware"], settings)


def _allow_all_files() -> None:
    """Each client takes a file descriptor, and the usual soft limit is only 1,024."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _drop_stalled_readers(settings: Settings) -> None:
    """Have Linux close a connection that takes no more data, which Granian would keep for ever.

    Connections inherit the option from the listening socket, which Granian opens when it likes.
    """
    if sys.platform != "linux":
        return
    sockets = psutil.Process().net_connections("tcp")
    if not any(found.status == psutil.CONN_LISTEN for found in sockets):
        asyncio.get_running_loop().call_later(0.02, _drop_stalled_readers, settings)
        return
    for found in sockets:
        with suppress(OSError), socket.socket(fileno=os.dup(found.fd)) as copy:
            copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _milliseconds(settings))


def _milliseconds(settings: Settings) -> int:
    return max(1, round(1000 * settings.max_client_wait_seconds))
