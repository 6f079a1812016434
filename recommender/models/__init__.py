from recommender.models.curation import BlockedRule, BookFlag, GenreLeaning, Rule, Thresholds
from recommender.models.runs import NightlyRun
from recommender.models.taste import Steer, Taste

__all__ = [
    "BlockedRule",
    "BookFlag",
    "GenreLeaning",
    "NightlyRun",
    "Rule",
    "Steer",
    "Taste",
    "Thresholds",
]
