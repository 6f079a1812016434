"""The `handsell` command, which is also `manage.py`."""

import os
import sys
from pathlib import Path

import django
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

OUR_PACKAGES = ("handsell", "accounts", "library", "recommender")


def main() -> None:
    # The processes that `serve` starts must find this very code, from any folder.
    root = str(Path(__file__).resolve().parents[1])
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
    django.setup()
    if _needs_tables(sys.argv[1:]):
        _migrate()
    execute_from_command_line()


def _needs_tables(arguments: list[str]) -> bool:
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    command = arguments[0]
    return command == "createsuperuser" or get_commands().get(command, "").startswith(OUR_PACKAGES)


def _migrate() -> None:
    """Any command may be the first on a new installation, or after an upgrade."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        print("Preparing the database…", file=sys.stderr)
        call_command("migrate", verbosity=0)
