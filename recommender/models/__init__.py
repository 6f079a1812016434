from recommender.models.curation import BlockedRule, BookFlag, GenreLeaning, Thresholds
from recommender.models.runs import NightlyRun
from recommender.models.taste import Steer, Taste

__all__ = [
    "BlockedRule",
    "BookFlag",
    "GenreLeaning",
    "NightlyRun",
    "Steer",
    "Taste",
    "Thresholds",
]
