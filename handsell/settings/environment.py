"""Where this installation keeps its data, and the address that it answers at."""

from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()

DATA_DIR = Path(env.str("HANDSELL_DATA_DIR", "") or platformdirs.user_data_dir("handsell"))
DATA_DIR = DATA_DIR.expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SITE_URL: str = env.str("HANDSELL_URL", "").rstrip("/")
site = urlsplit(SITE_URL)
if SITE_URL and (site.scheme not in ("http", "https") or not site.hostname or site.path):
    raise ImproperlyConfigured("HANDSELL_URL must look like https://books.example.org")
