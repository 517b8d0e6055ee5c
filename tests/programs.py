"""Finding and starting the real programs that tests and benchmarks talk to."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

#: Where programs are looked for: beside this Python first.
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def missing(reason):
    """Skip for want of a program, except in CI, which installs them all."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    return shutil.which(name, path=PATH) or missing(f"{name} is not installed")


def run(*command, **options):
    """Run a program to its end. If it fails, so does the test, with what the program said."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "the condition did not come true"
        time.sleep(0.05)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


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
        run(oxigraph, "load", "-l", folder, "-f", file)
    command = [oxigraph, "serve-read-only", "-l", folder, "-b", f"127.0.0.1:{port}"]
    with running(command, port, stderr=subprocess.DEVNULL):
        yield f"http://127.0.0.1:{port}/query"
