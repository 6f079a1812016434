"""Running the site, the worker and the schedule as one."""

import logging
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 8


def commands(address: str) -> dict[str, list[str]]:
    celery = [sys.executable, "-m", "celery", "--app", "handsell", "--quiet"]
    return {
        "site": [
            *(sys.executable, "-m", "gunicorn", "--config", "python:handsell.gunicorn"),
            *("--bind", address),
        ],
        "worker": [*celery, "worker", "--without-mingle", "--without-gossip"],
        "schedule": [*celery, "beat"],
    }


def supervise(commands: dict[str, list[str]], each_second: Callable[[], None]) -> None:
    """Keeps every command running until Ctrl-C or a signal to end, then stops them all."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    running = {name: _start(command) for name, command in commands.items()}
    try:
        while not stop.wait(1):
            each_second()
            for name, process in running.items():
                if process.poll() is not None:
                    logger.error("The %s stopped, and is being started again", name)
                    running[name] = _start(commands[name])
    finally:
        _stop(list(running.values()))


def _start(command: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, stdin=subprocess.DEVNULL)


def _stop(processes: list[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            # An unfinished job loses its lease, and runs again after the next start.
            process.kill()
            process.wait()
