from collections import Counter, defaultdict
from statistics import mean

import pytest

from accounts import tipi
from library.catalog.keys import work_key
from library.imports.research.shelves import SHELVES
from library.starter.simulation import Simulation
from library.starter.titles import starter_titles


@pytest.fixture(scope="module")
def people():
    return Simulation(starter_titles()).population()


def test_the_titles_are_distinct_and_fill_every_genre():
    titles = starter_titles()
    genres = Counter(genre for title in titles for genre in title.genres)

    assert len({work_key(title.title, title.authors[0]) for title in titles}) == len(titles) >= 320
    assert len({title.source_id for title in titles}) == len(titles)
    assert genres.keys() == SHELVES.keys()
    assert min(genres.values()) >= 8


def test_the_same_seed_gives_the_same_person():
    first, again, other = (Simulation(starter_titles(), seed).sample_person() for seed in (1, 1, 2))

    assert first == again != other


def test_series_are_read_in_order_and_time_runs_forward(people):
    sequels = 0
    for person in people:
        reached = Counter()
        for read in person.history:
            if read.book.series:
                reached[read.book.series] += 1
                assert read.book.position == str(reached[read.book.series])
                sequels += read.book.position != "1"
        days = [read.days_ago for read in person.history]
        assert days == sorted(days, reverse=True)
        assert not {read.book for read in person.history} & set(person.wishes)
    assert sequels > 1_000


def test_personality_leans_with_genre(people):
    def extraversion(genre):
        return mean(
            tipi.scores(person.answers)[0].z
            for person in people
            for read in person.history
            if genre in read.book.genres and read.stars >= 4
        )

    assert extraversion("Business") > extraversion("Science Fiction") + 0.5


def test_groups_are_large_enough_to_give_reasons(people):
    peers = Counter((person.place, person.age_group) for person in people)
    motivated = defaultdict(int)
    for person in people:
        for read in person.history:
            motivated[read.book.title] += "motivation" in read.purchase_reason.lower()

    assert sum(size for size in peers.values() if size >= 5) > 0.8 * len(people)
    assert sum(buyers >= 5 for buyers in motivated.values()) >= 10
