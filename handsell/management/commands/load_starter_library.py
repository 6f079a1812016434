from typing import Any

from django.core.management import BaseCommand, call_command

from library.starter.loading import load_starter_library


class Command(BaseCommand):
    help = "Add the starter library: well-known books, and simulated readers of them."

    def handle(self, *args: Any, **options: Any) -> None:
        loaded = load_starter_library()
        self.stdout.write("Loaded the starter library." if loaded else "There was nothing to add.")
        if loaded:
            call_command("nightly", verbosity=options["verbosity"], stdout=self.stdout)
