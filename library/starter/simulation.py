"""Made-up readers and what they read. The same seed gives the same people."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from accounts import tipi
from library.imports.research.records import ListedBook
from library.starter.reviews import review_text
from library.starter.tastes import FANTASY, SCIENCE_FICTION, TASTES, TOWNS, Taste

SEED = 1
HISTORY_DAYS = 540
LIKED = 4
GOES_ON_WITH_SERIES = 0.8
REVIEWS = 0.1
BUYS = 0.25


@dataclass(frozen=True)
class Read:
    book: ListedBook
    stars: int
    days_ago: float
    review: str
    # Empty if the book was not bought.
    purchase_reason: str


@dataclass
class Person:
    place: str
    age_group: int
    gender: int
    answers: list[int]
    searches: list[str]
    history: list[Read] = field(default_factory=list)
    wishes: list[ListedBook] = field(default_factory=list)


class Simulation:
    def __init__(self, books: Sequence[ListedBook], seed: int = SEED) -> None:
        self.random = Random(seed)
        self.quality = {book.title: self.random.gauss(0, 0.3) for book in books}
        series = defaultdict(list)
        for book in books:
            series[book.series or book.title].append(book)
        # A run is a series in order, or a book that stands alone.
        self.runs = list(series.values())
        self.appeal = {taste: [_appeal(run[0], taste) for run in self.runs] for taste in TASTES}

    def population(self) -> list[Person]:
        people = []
        for town in TOWNS:
            odds = [4 if taste in town.favourites else 1 for taste in TASTES]
            for _ in range(town.readers):
                main, second = self.random.choices(TASTES, odds, k=2)
                person = self._person(town.place, main)
                length, generosity = self.random.randint(12, 40), self.random.gauss(0, 0.35)
                self._read(person, main, second, length, generosity)
                people.append(person)
        return people

    def sample_person(self) -> Person:
        """Someone with many like-minded neighbours and most of their books still to read."""
        person = self._person(TOWNS[0].place, FANTASY)
        # A search would outweigh the ratings, and hide the other kinds of reason.
        person.age_group, person.searches = FANTASY.usual_age_group, []
        self._read(person, FANTASY, SCIENCE_FICTION, length=12, generosity=0.5)
        return person

    def _person(self, place: str, taste: Taste) -> Person:
        answers = [0] * len(tipi.ITEMS)
        for trait in tipi.TRAITS:
            lean = self.random.gauss(taste.traits.get(trait.key, 0), 0.6)
            score = trait.norm_mean + lean * trait.norm_deviation
            answers[trait.item - 1] = self._about(score, 0.5, 1, 7)
            answers[trait.reversed_item - 1] = self._about(8 - score, 0.5, 1, 7)
        return Person(
            place=place,
            age_group=self._about(taste.usual_age_group, 0.9, 0, 5),
            gender=self.random.choices(range(3), (50, 46, 4))[0],
            answers=answers,
            searches=self.random.sample(taste.searches, self.random.randint(0, 2)),
        )

    def _read(
        self, person: Person, main: Taste, second: Taste, length: int, generosity: float
    ) -> None:
        pairs = zip(self.appeal[main], self.appeal[second], strict=True)
        appeal = [max(first, 0.6 * other) for first, other in pairs]
        order = self._by_preference(appeal)
        days = sorted(self.random.uniform(1, HISTORY_DAYS) for _ in range(length))
        while days and order:
            index = order.pop()
            # An opinion of a series carries over from one volume to the next.
            opinion = self.random.gauss(2.9 + 1.4 * appeal[index] + generosity, 0.5)
            for book in self.runs[index]:
                stars = self._about(opinion + self.quality[book.title], 0.4, 1, 5)
                person.history.append(self._one_read(book, stars, days.pop(), main))
                if not days or stars < LIKED or self.random.random() > GOES_ON_WITH_SERIES:
                    break
        person.wishes = [self.runs[index][0] for index in order[-self.random.randint(2, 5) :]]

    def _by_preference(self, appeal: list[float]) -> list[int]:
        """The runs in a weighted shuffle, likeliest last: famous ones that suit the reader."""

        def wait(index: int) -> float:
            run = self.runs[index]
            fame = len(run) ** 0.5 / (60 + run[0].row)
            return self.random.expovariate(fame * (0.015 + appeal[index] ** 3))

        return sorted(range(len(self.runs)), key=wait, reverse=True)

    def _one_read(self, book: ListedBook, stars: int, days_ago: float, taste: Taste) -> Read:
        reviews = self.random.random() < REVIEWS
        buys = _appeal(book, taste) > 0.7 and self.random.random() < BUYS
        return Read(
            book,
            stars,
            days_ago,
            review_text(stars, book.authors[0], self.random) if reviews else "",
            self.random.choice(taste.purchase_reasons) if buys else "",
        )

    def _about(self, mean: float, spread: float, lowest: int, highest: int) -> int:
        return min(max(round(self.random.gauss(mean, spread)), lowest), highest)


def _appeal(book: ListedBook, taste: Taste) -> float:
    """A book's first genre says most about it."""
    first, *others = (taste.genres.get(genre, 0) for genre in book.genres)
    return max([first, *(0.75 * weight for weight in others)])
