import io
import json

import pytest
from django.core.management import call_command


@pytest.fixture
def write(tmp_path):
    def write(content, name="books.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def run(db):
    """Runs an import command, and gives the counts that are not zero. `run.log` has its remarks."""

    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=out, stderr=err)
        run.log = err.getvalue()
        counts = json.loads(out.getvalue())
        assert counts.pop("read") == sum(counts.values())
        return {name: count for name, count in counts.items() if count}

    return run


@pytest.fixture
def import_books(run, write):
    return lambda text: run("import_books", write(text))


@pytest.fixture
def import_history(run, write, reader):
    return lambda text: run("import_history", "--reader", "ana", write(text, "history.csv"))
