"""So many requests a minute, counted across every process."""

import time
from typing import Any

from allauth.core.internal.ratelimit import get_ip
from django.conf import settings
from django.core.cache import cache
from django.core.cache.backends.locmem import LocMemCache
from django.utils.crypto import salted_hmac
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

WINDOW = 60
# Each write to the shared cache waits for SQLite's one writer, so a process counts this many
# requests by itself first. It can let that many more through.
BATCH = 10

tally = LocMemCache("api-throttle", {"TIMEOUT": WINDOW, "OPTIONS": {"MAX_ENTRIES": 20_000}})


class Throttle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if request.user.is_authenticated:
            client, limit = f"api:user:{request.user.pk}", settings.API_READER_RATE
        else:
            client, limit = f"api:visitor:{_network_of(request)}", settings.API_VISITOR_RATE
        window = int(time.time() // WINDOW)
        own, full = f"{client}:{window}", f"{client}:{window}:full"
        if tally.get(full):
            return False
        tally.add(own, 0)
        if tally.incr(own) % BATCH == 0:
            total = cache.get(client, {}).get(window, 0) + BATCH
            cache.set(client, {window: total}, WINDOW)
            tally.set(full, total >= limit)
        return True

    def wait(self) -> float:
        return WINDOW - time.time() % WINDOW


def _network_of(request: Request) -> str:
    """The address that the sign-in limits use, in a form that names nobody."""
    return salted_hmac("api-throttle", get_ip(request)).hexdigest()
