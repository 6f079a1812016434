from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings

QUIET = {"account/messages/logged_in.txt"}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def format_email_subject(self, subject: str) -> str:
        return f"[{settings.LIBRARY_NAME}] {subject}"

    def add_message(
        self, request: Any, level: int, message_template: str | None = None, *args: Any, **kw: Any
    ) -> None:
        if message_template not in QUIET:
            super().add_message(request, level, message_template, *args, **kw)
