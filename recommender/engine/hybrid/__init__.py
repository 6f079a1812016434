"""Every method and signal, one learnt ranker, and the house rules. See docs/methods/hybrid.md."""

from recommender.engine.hybrid.evidence import (
    Discovery,
    Evidence,
    InSeries,
    ReadTogether,
    SameAuthor,
    SameGenre,
    SimilarDescription,
    Trending,
    cited_books,
)
from recommender.engine.hybrid.features import SIGNALS
from recommender.engine.hybrid.house_rules import Limits
from recommender.engine.hybrid.model import STAGES, Model, fit
from recommender.engine.hybrid.new_accounts import admitted, on_probation
from recommender.engine.hybrid.settings import Settings
from recommender.engine.hybrid.signals import Data
from recommender.engine.hybrid.steering import Steering
from recommender.engine.hybrid.suggestions import Suggestion, predict, rank, score, suggest
from recommender.engine.hybrid.training import Validation

__all__ = [
    "SIGNALS",
    "STAGES",
    "Data",
    "Discovery",
    "Evidence",
    "InSeries",
    "Limits",
    "Model",
    "ReadTogether",
    "SameAuthor",
    "SameGenre",
    "Settings",
    "SimilarDescription",
    "Steering",
    "Suggestion",
    "Trending",
    "Validation",
    "admitted",
    "cited_books",
    "fit",
    "on_probation",
    "predict",
    "rank",
    "score",
    "suggest",
]
