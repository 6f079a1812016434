from urllib.parse import urlsplit

import pytest
import requests

from accounts.models import User
from tests.factories import html, make_member, text
from tests.identity_provider import identity_provider

pytestmark = pytest.mark.django_db


@pytest.fixture
def provider(settings):
    with identity_provider(settings) as provider:
        yield provider


def visit_provider(client):
    """Where the provider sends the browser back to."""
    link = html(client.get("/accounts/login/")).find("a", string="Continue with Town Hall")
    with requests.Session() as browser:
        browser.trust_env = False
        answer = browser.get(client.post(link["href"]).url, allow_redirects=False, timeout=30)
    return urlsplit(answer.headers["Location"])._replace(scheme="", netloc="").geturl()


def test_a_reader_joins_returns_and_leaves_through_the_provider(client, provider, settings):
    settings.SIGNUP = "provider"
    assert client.get(visit_provider(client)).url == "/welcome/"
    user = User.objects.get()
    assert (user.username, user.email, user.first_name) == ("ines", "ines@example.org", "")
    client.logout()
    assert client.get(visit_provider(client)).url == "/"
    assert "is deleted" in text(client.post("/settings/data/delete/", follow=True))


def test_closed_sign_up_holds_for_the_provider_too(client, provider, settings):
    settings.SIGNUP = "closed"
    assert "Ask a librarian" in text(client.get(visit_provider(client)))
    assert not User.objects.exists()


def test_the_providers_word_for_an_address_opens_nobody_elses_account(client, provider):
    User.objects.filter(pk=make_member("ana").user_id).update(email="ines@example.org")
    client.get(visit_provider(client), follow=True)
    assert client.get("/settings/").status_code == 302


def test_an_answer_that_this_browser_did_not_ask_for_is_refused(client, provider):
    answer = visit_provider(client)
    client.cookies.clear()
    assert client.get(answer).status_code == 401
    assert not User.objects.exists()


def test_a_token_for_another_site_is_refused(client, provider):
    provider.audience = "another-site"
    assert client.get(visit_provider(client)).status_code == 401
    assert not User.objects.exists()


def test_a_provider_that_is_down_gives_a_message(client, provider):
    provider.is_down = True
    assert "is not answering" in text(client.post("/accounts/oidc/provider/login/"))


def test_without_a_provider_there_is_no_such_door(client):
    assert "Continue with" not in text(client.get("/accounts/login/"))
    assert client.post("/accounts/oidc/provider/login/").status_code == 404
