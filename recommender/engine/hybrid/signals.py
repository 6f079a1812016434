"""Everything that is fitted before the ranker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from recommender.engine import context, popular, rules, slope_one
from recommender.engine.data import Catalogue, Floats, Interactions, Profiles
from recommender.engine.hybrid import likeness, links, standing
from recommender.engine.hybrid.relations import Relation
from recommender.engine.hybrid.settings import Settings
from recommender.engine.parts import Runner
from recommender.engine.rule_mining import Blocked

Progress = Callable[[str], object]


@dataclass(frozen=True)
class Data:
    interactions: Interactions
    profiles: Profiles
    catalogue: Catalogue
    activity: context.Activity
    # The librarian's pairs: the first book must not lead to the second.
    blocked: Blocked = ()


@dataclass(frozen=True)
class Signals:
    popular: popular.Model
    rules: rules.Model
    slope_one: slope_one.Model
    context: context.Model
    links: links.Model
    likeness: likeness.Model
    standing: standing.Model
    # Context's circle term for a reader who has told us nothing.
    everyone: Floats

    @property
    def relations(self) -> dict[str, Relation]:
        return {
            "next": self.links.next,
            "near": self.links.near,
            "shared": self.links.shared,
            "ease": self.links.ease,
            "author": self.likeness.author,
            "series": self.likeness.series,
            "sequel": self.likeness.sequel,
            "genre": self.likeness.genre,
            "description": self.likeness.description,
            "era": self.likeness.era,
            "fame": self.standing.fame,
        }


def fit(data: Data, books: likeness.Model, settings: Settings, run: Runner) -> Signals:
    results = run(parts(data, settings))
    return gather(next(results), results, data, books)


def parts(data: Data, settings: Settings) -> list["partial[Any]"]:
    """Longest first, so that side by side they end together."""
    interactions, profiles, blocked = data.interactions, data.profiles, tuple(data.blocked)
    return [
        partial(links.fit, interactions, settings, blocked),
        partial(slope_one.fit, interactions, profiles, settings.slope_one),
        partial(rules.fit, interactions, settings.rules, blocked),
        partial(
            context.fit, interactions, profiles, data.catalogue, data.activity, settings.context
        ),
    ]


def gather(
    linked: links.Model,
    fitted: Iterator[Any],
    data: Data,
    books: likeness.Model,
    progress: Progress = lambda stage: None,
) -> Signals:
    """From the first result of `parts`, and the others."""
    progress("slope-one")
    near = next(fitted)
    progress("rules")
    mined = next(fitted)
    progress("context")
    circles = next(fitted)
    return Signals(
        popular.fit(data.interactions),
        mined,
        near,
        circles,
        linked,
        books,
        standing.fit(data.interactions, books, near.bias.book),
        context.terms(circles, context.Reader.of())["circle"],
    )
