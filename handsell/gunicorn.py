"""Settings for the web server: `gunicorn --config python:handsell.gunicorn`."""

import os

wsgi_app = "handsell.wsgi"
workers = int(os.environ.get("WEB_CONCURRENCY", "2"))
threads = 4
preload_app = True
graceful_timeout = 5
loglevel = "warning"
control_socket_disable = True
