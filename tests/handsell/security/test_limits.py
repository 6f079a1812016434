from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.tokens import issue_token
from handsell.security.tasks import forget_expired
from tests.factories import PASSWORD, make_member, text

pytestmark = pytest.mark.usefixtures("db", "one_minute")
MB = 2**20


def forged(number, real=""):
    address = f"10.9.0.{number}"
    forwarded = ", ".join(filter(None, [address, real]))
    return {"X-Forwarded-For": forwarded, "X-Real-IP": address, "Forwarded": f"for={address}"}


@pytest.mark.parametrize("page", ["signup", "password/reset"])
def test_forged_headers_do_not_dodge_the_limits_at_the_door(client, page):
    def attempt(number):
        fields = {"email": f"{number}@example.org"}
        return client.post(f"/accounts/{page}/", fields, headers=forged(number))

    answers = [attempt(number) for number in range(21)]
    assert [answer.status_code == 429 for answer in answers] == [False] * 20 + [True]
    assert "A moment, please" in text(answers[-1])


def test_guessing_locks_the_account_from_any_address(client):
    make_member("ana")
    for number in range(5):
        fields = {"login": "ana", "password": "guess"}
        client.post("/accounts/login/", fields, REMOTE_ADDR=f"10.0.0.{number}")
    response = client.post("/accounts/login/", {"login": "ANA", "password": PASSWORD})
    assert "Too many failed login attempts" in text(response)


def test_guessing_at_many_accounts_locks_the_address(client):
    for number in range(21):
        fields = {"login": f"name{number}", "password": "guess"}
        response = client.post("/accounts/login/", fields, headers=forged(number))
    assert "Too many failed login attempts" in text(response)


@pytest.mark.parametrize(
    ("proxies", "peer", "headers", "is_limited"),
    [
        (0, "127.0.0.1", [forged(1), forged(2)], True),
        (1, "127.0.0.1", [forged(1, "10.0.0.1"), forged(2, "10.0.0.1")], True),
        (1, "127.0.0.1", [forged(1, "10.0.0.1"), forged(1, "10.0.0.2")], False),
        (1, "127.0.0.1", [forged(1, "fd00::1"), forged(1, "fd00::2")], True),
        (1, "1.2.3.4", [forged(1), forged(2)], True),
        (1, "127.0.0.1", [forged(1, "nonsense"), {}], True),
        (2, "127.0.0.1", [forged(1), forged(2)], True),
    ],
    ids=["no proxy", "one client", "two clients", "one /64", "past the proxy", "junk", "too short"],
)
def test_who_shares_a_limit(client, settings, proxies, peer, headers, is_limited):
    settings.WRITES_A_MINUTE, settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1, proxies
    answers = [client.post("/accounts/login/", REMOTE_ADDR=peer, headers=h) for h in headers]
    assert [answer.status_code for answer in answers] == [200, 429 if is_limited else 200]


def test_writes_are_limited_by_reader_and_reading_goes_on(client, reader, desk, settings):
    settings.WRITES_A_MINUTE = 2
    answers = [client.post("/settings/", {"display_name": name}) for name in "ABC"]
    reader.refresh_from_db()
    assert ([a.status_code for a in answers], reader.display_name) == ([302, 302, 429], "B")
    assert client.get("/settings/").status_code == 200
    assert desk.post("/settings/", {"display_name": "D"}).status_code == 302

    token = {"Authorization": f"Bearer {issue_token(reader, 'app', 'api')[1]}"}
    refused = Client().post("/api/v1/books/", headers=token)
    assert (refused.status_code, refused["Content-Type"]) == (429, "application/json")
    assert "too often" in refused.text


def test_anothers_token_does_not_pay_for_a_readers_forms(client, reader, settings):
    settings.WRITES_A_MINUTE = 1
    token = {"Authorization": f"Bearer {issue_token(make_member(), 'app', 'api')[1]}"}
    answers = [client.post("/settings/", {"display_name": "A"}, headers=h) for h in ({}, token)]
    assert [answer.status_code for answer in answers] == [302, 429]


def test_limits_count_in_the_database_and_so_need_no_redis(client):
    client.post("/accounts/login/", {"login": "ana", "password": "guess"})
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM handsell_cache")
        keys = str(cursor.fetchall())
    assert "limit:write" in keys
    assert "login_failed" in keys


class Unread:
    def read(self, *size):
        raise AssertionError("The body was read")

    readline = read


@pytest.mark.parametrize(
    ("who", "content_type", "most"),
    [
        ("visitor", "multipart/form-data; boundary=x", 2),
        ("reader", "application/json", 2),
        ("reader", "multipart/form-data; boundary=x", 20),
        ("librarian", "multipart/form-data; boundary=x", 200),
    ],
)
def test_a_large_body_is_refused_unread(librarian, who, content_type, most):
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    if who != "visitor":
        client.force_login(librarian if who == "librarian" else make_member().user)
    body = {"CONTENT_LENGTH": most * MB + 1, "CONTENT_TYPE": content_type, "wsgi.input": Unread()}
    response = client.generic("POST", "/import/", **body)
    assert response.status_code == 413
    assert f"more than {most} MB" in text(response)


def test_expired_counters_and_sessions_are_forgotten(client, reader):
    cache.set("old", 1, -5)
    cache.set("new", 1, 60)
    Session.objects.create(session_key="old", expire_date=timezone.now() - timedelta(days=1))
    forget_expired()
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM handsell_cache")
        assert cursor.fetchall() == [(":1:new",)]
    assert Session.objects.get().pk == client.session.session_key
