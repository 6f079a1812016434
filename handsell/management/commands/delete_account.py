from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.models import User
from handsell.privacy.deletion import delete_account


class Command(BaseCommand):
    help = "Delete a login and all of its reader's data. Orders stay, without a name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--yes", action="store_true", help="It cannot be undone.")

    def handle(self, *, username: str, yes: bool, **options: Any) -> None:
        user = User.objects.filter(username=User.normalize_username(username)).first()
        if user is None:
            raise CommandError(f"There is no login called “{username}”.")
        if not yes:
            raise CommandError("This cannot be undone. Add --yes to go ahead.")
        delete_account(user)
        self.stdout.write(f"Deleted “{username}”.")
