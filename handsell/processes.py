"""Running the site, the worker and the schedule as one."""

import logging
import signal
import socket
import subprocess
import sys
import threading

logger = logging.getLogger(__name__)

SECONDS_TO_STOP = 6
CELERY = ("celery", "--app", "handsell", "--quiet")
SITE = ("gunicorn", "--config", "python:handsell.gunicorn")
WORKER = (*CELERY, "worker", "--without-mingle", "--without-gossip")
SCHEDULE = (*CELERY, "beat")


def serve(listener: socket.socket) -> None:
    """Keeps all three running until Ctrl-C or a signal to end, then stops them.

    The site takes over a socket that already listens, so its address works from the first moment.
    """
    commands = {
        "site": (*SITE, "--bind", f"fd://{listener.fileno()}"),
        "worker": WORKER,
        "schedule": SCHEDULE,
    }

    def start(name: str) -> subprocess.Popen[bytes]:
        shared = [listener.fileno()] if name == "site" else []
        return subprocess.Popen([sys.executable, "-m", *commands[name]], pass_fds=shared)

    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    running = {name: start(name) for name in commands}
    try:
        while not stop.wait(2):
            for name, process in running.items():
                if process.poll() is not None:
                    logger.error("The %s stopped, and is being started again", name)
                    running[name] = start(name)
    finally:
        _stop(list(running.values()))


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
