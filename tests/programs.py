"""Finding and starting the real programs that tests and benchmarks talk to."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest


def missing(reason):
    """Skip for want of a program, except in CI, which installs them all."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return shutil.which(name, path=path) or missing(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, port, **options):
    """Start a server, wait until it listens on `port`, and stop it afterwards."""
    process = subprocess.Popen([str(word) for word in command], **options)
    try:
        deadline = time.monotonic() + 120
        while not listens(port):
            assert process.poll() is None, f"{command[0]} ended with status {process.returncode}"
            assert time.monotonic() < deadline, f"{command[0]} does not listen on {port}"
            time.sleep(0.05)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextmanager
def oxigraph_server(folder, *files):
    """A real Oxigraph server that holds `files`; gives its endpoint's URL."""
    oxigraph, port = program("oxigraph"), free_port()
    for file in files:
        subprocess.run(
            [oxigraph, "load", "-l", folder, "-f", file], check=True, capture_output=True
        )
    command = [oxigraph, "serve-read-only", "-l", folder, "-b", f"127.0.0.1:{port}"]
    with running(command, port, stderr=subprocess.DEVNULL):
        yield f"http://127.0.0.1:{port}/query"
