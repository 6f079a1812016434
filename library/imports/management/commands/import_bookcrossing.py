from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from library.imports.research.bookcrossing import import_bookcrossing
from library.imports.research.command import ResearchCommand
from library.imports.research.report import Report


class Command(ResearchCommand):
    help = "Import the books, readers and ratings of Book-Crossing."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", type=Path, metavar="DIR", help="The three BX-*.csv files.")

    def load(self, report: Report, options: dict[str, Any]) -> None:
        import_bookcrossing(options["folder"], report)
