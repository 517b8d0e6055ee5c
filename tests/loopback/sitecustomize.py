"""Refuses every connection and name look-up beyond loopback.

The suite and the benchmarks put this folder on PYTHONPATH, so that it also holds in each Python
process that they start.
"""

import ipaddress
import sys


class LeftLoopbackError(RuntimeError):
    """Not an OSError, which the crawler would take for a host that is down."""


def _is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host in (None, "localhost")
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _guard(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if not _is_loopback(host):
        raise LeftLoopbackError(f"tests stay on loopback, and {host!r} is not there")


sys.addaudithook(_guard)
