"""Logins that are made or changed outside the sign-up page."""

import pytest
from allauth.account.models import EmailAddress
from django.core.management import CommandError, call_command
from django.test import Client

from accounts.models import User
from tests.factories import PASSWORD, make_member, text

NEW_LOGIN = {"password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}


def signs_in(name):
    return (
        Client().post("/accounts/login/", {"login": name, "password": PASSWORD}).status_code == 302
    )


def test_a_login_made_at_the_desk_signs_in_however_it_is_capitalised(desk):
    desk.post("/admin/accounts/user/add/", {"username": "Maria", **NEW_LOGIN})
    assert (signs_in("Maria"), signs_in("maria")) == (True, True)
    again = desk.post("/admin/accounts/user/add/", {"username": "MARIA", **NEW_LOGIN})
    assert "already exists" in text(again, "body")


def test_so_does_a_superuser(db, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", "--noinput", username="Maria", email="m@example.org")
    assert signs_in("Maria")
    with pytest.raises(CommandError, match="already taken"):
        call_command("createsuperuser", "--noinput", username="MARIA", email="n@example.org")


def test_an_address_that_a_librarian_replaces_gets_no_reset_link(desk, mailoutbox):
    login = make_member("ana").user
    User.objects.filter(pk=login.pk).update(email="old@example.org")
    EmailAddress.objects.create(user=login, email="old@example.org", primary=True, verified=True)
    fields = {"username": "ana", "email": "New@example.org", "is_active": "on"}
    desk.post(f"/admin/accounts/user/{login.pk}/change/", fields)
    for address in ("old@example.org", "new@example.org"):
        Client().post("/accounts/password/reset/", {"email": address})
    assert [mail.to for mail in mailoutbox] == [["new@example.org"]]
