"""Time `import_goodbooks` beside SQLite's own bulk load of the same ratings.

    python benchmarks/rating_import.py GOODBOOKS_DIR RATINGS.csv

Both fill the same table, with the same indexes, foreign keys and page cache, in a scratch database
that has the books already. Needs the sqlite3 shell.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
OWN_LOAD = """
PRAGMA foreign_keys = ON;
PRAGMA synchronous = NORMAL;
PRAGMA cache_size = -200000;
.import --csv --skip 1 rows.csv reading_rating
SELECT count(*) || ' ratings' FROM reading_rating;
"""


def timed(name: str, command: list[str], folder: Path, script: str = "") -> None:
    environment = {**os.environ, "HANDSELL_DATA_DIR": str(folder), "DATABASE_URL": ""}
    started, before = time.perf_counter(), os.times()
    subprocess.run(command, env=environment, cwd=folder, input=script, text=True, check=True)
    busy = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{name}: {time.perf_counter() - started:.1f} s, {busy:.1f} s of CPU", flush=True)


def main(goodbooks: Path, ratings: Path) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copyfile(goodbooks / "books.csv", folder / "books.csv")
        (folder / "ratings.csv").write_text("user_id,book_id,rating\n")
        load = [*MANAGE, "import_goodbooks", scratch, "-v0"]
        timed("Migrating", [*MANAGE, "migrate", "-v0"], folder)
        timed("Books alone", load, folder)
        shutil.copyfile(ratings, folder / "ratings.csv")
        timed("import_goodbooks", load, folder)
        timed("The same again", load, folder)

        shell = ["sqlite3", "-bail", "handsell.sqlite3"]
        export = ".mode csv\n.once rows.csv\nSELECT * FROM reading_rating;\n"
        timed("Export", shell, folder, f".headers on\n{export}DELETE FROM reading_rating;\nVACUUM;")
        timed("SQLite's own load", shell, folder, OWN_LOAD)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
