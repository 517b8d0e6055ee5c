"""The guard is tested by raising its events by hand, so nothing is ever sent."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    "event", [("socket.connect", None, ("192.0.2.1", 80)), ("socket.getaddrinfo", "example.org")]
)
def test_the_guard_holds_here_and_in_child_processes(event):
    with pytest.raises(RuntimeError, match="stay on loopback"):
        sys.audit(*event)
    child = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.audit(*{event})"], capture_output=True, check=False
    )
    assert b"stay on loopback" in child.stderr
