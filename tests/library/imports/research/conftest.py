# ruff: noqa: E501
import io
import json

import pytest
from django.core.management import call_command


@pytest.fixture
def run(db):
    """Runs a command with --json, and gives its counts and what it said on stderr."""

    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=out, stderr=err)
        counts = json.loads(out.getvalue())
        assert counts.pop("read") == sum(counts.values())
        return {name: count for name, count in counts.items() if count}, err.getvalue()

    return run


@pytest.fixture
def goodbooks(tmp_path):
    files = {
        "books.csv": """\
book_id,goodreads_book_id,isbn,isbn13,authors,original_publication_year,original_title,title,language_code
1,11,439023483,9.78043902348e+12,Suzanne Collins,2008.0,,"The Hunger Games (The Hunger Games, #1)",eng
2,12,,9.78014102628e+12,"Anonymous, N.K. Sandars",-1750.0,,The Epic of Gilgamesh,en-US
3,13,,,Frank Herbert,1965.0,,Dune (Dune Chronicles #1),
4,14,,,Frank Herbert,1969.0,,Dune Messiah (Dune Chronicles #2),
5,15,,,Kurt Vonnegut Jr.,1985.0,Galápagos,Salt,
6,16,,,Ana Roe,,,Salt,
""",
        "ratings.csv": "user_id,book_id,rating\n7,3,5\n8,1,2\n7,1,4\n7,2,3\n",
        "tags.csv": "tag_id,tag_name\n1,to-read\n2,sci-fi\n3,ya\n4,romance\n5,history\n6,fiction\n",
        "book_tags.csv": "goodreads_book_id,tag_id,count\n"
        "11,1,900\n11,2,60\n11,3,100\n11,4,5\n11,5,50\n11,6,80\n12,5,9\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path
