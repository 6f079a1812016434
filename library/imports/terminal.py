"""How the import commands report: the tally on stdout, everything else on stderr."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from rich.console import Console
from rich.markup import escape
from rich.progress import track

from library.imports.counts import Counts, Outcome
from library.imports.records import Result


class ImportCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print the counts as JSON.")

    def tally(self, path: Path, results: Iterable[Result], counts: Counts) -> None:
        console = Console(stderr=True)
        shown = track(
            results,
            escape(path.name),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        remarks = []
        for result in shown:
            counts.add(result.outcome)
            if result.note:
                remarks.append(result)
        for result in sorted(remarks, key=lambda result: result.row):
            title = f" ({result.title[:80]})" if result.title else ""
            style = self.style.ERROR if result.outcome == Outcome.FAILED else str
            self.stderr.write(
                f"{path.name}, row {result.row}{title}, {result.outcome}: {result.note}", style
            )

    def report(self, counts: Counts, options: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(counts.as_dict()) if options["json"] else str(counts))
