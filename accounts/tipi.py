"""The Ten-Item Personality Inventory (Gosling, Rentfrow and Swann, 2003), worded as published."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

ITEMS = [
    _("Extraverted, enthusiastic."),
    _("Critical, quarrelsome."),
    _("Dependable, self-disciplined."),
    _("Anxious, easily upset."),
    _("Open to new experiences, complex."),
    _("Reserved, quiet."),
    _("Sympathetic, warm."),
    _("Disorganized, careless."),
    _("Calm, emotionally stable."),
    _("Conventional, uncreative."),
]

SCALE = [
    (1, _("Disagree strongly")),
    (2, _("Disagree moderately")),
    (3, _("Disagree a little")),
    (4, _("Neither agree nor disagree")),
    (5, _("Agree a little")),
    (6, _("Agree moderately")),
    (7, _("Agree strongly")),
]


@dataclass(frozen=True)
class Trait:
    key: str
    name: Promise
    # Item numbers, counted from one.
    item: int
    reversed_item: int
    norm_mean: float
    norm_deviation: float

    @property
    def usual_range(self) -> tuple[float, float]:
        """Where about two people in three fall."""
        return self.norm_mean - self.norm_deviation, self.norm_mean + self.norm_deviation


TRAITS = [
    Trait("extraversion", _("Extraversion"), 1, 6, 4.44, 1.45),
    Trait("agreeableness", _("Agreeableness"), 7, 2, 5.23, 1.11),
    Trait("conscientiousness", _("Conscientiousness"), 3, 8, 5.40, 1.32),
    Trait("emotional_stability", _("Emotional stability"), 9, 4, 4.83, 1.42),
    Trait("openness", _("Openness"), 5, 10, 5.38, 1.07),
]


@dataclass(frozen=True)
class Score:
    trait: Trait
    value: float

    @property
    def z(self) -> float:
        return (self.value - self.trait.norm_mean) / self.trait.norm_deviation


def scores(answers: Sequence[int]) -> list[Score]:
    """Five scores from 1 to 7, given the ten answers in order."""
    return [
        Score(trait, (answers[trait.item - 1] + 8 - answers[trait.reversed_item - 1]) / 2)
        for trait in TRAITS
    ]
