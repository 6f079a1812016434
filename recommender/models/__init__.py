from recommender.models.curation import BlockedRule, BookFlag, GenreLeaning, Thresholds
from recommender.models.runs import NightlyRun
from recommender.models.taste import Offer, Steer, Taste

__all__ = [
    "BlockedRule",
    "BookFlag",
    "GenreLeaning",
    "NightlyRun",
    "Offer",
    "Steer",
    "Taste",
    "Thresholds",
]
