"""Suggestions from place, personality, age, gender, reviews and purchase reasons.

After Arabi, Balakrishnan and Shuib (2020). docs/methods/context.md lists the departures.
"""

from recommender.engine.context.blend import (
    TERMS,
    Evidence,
    Model,
    explain,
    explain_all,
    fit,
    score,
    terms,
)
from recommender.engine.context.circles import CircleEvidence
from recommender.engine.context.content import SearchEvidence, SimilarEvidence
from recommender.engine.context.inputs import Activity, Place, Purchases, Reader, Searches
from recommender.engine.context.personality import GenreEvidence
from recommender.engine.context.purchase_reasons import PurchaseEvidence
from recommender.engine.context.reviews import ReviewEvidence
from recommender.engine.context.settings import LIST_LENGTH, STEPS, Settings

__all__ = [
    "LIST_LENGTH",
    "STEPS",
    "TERMS",
    "Activity",
    "CircleEvidence",
    "Evidence",
    "GenreEvidence",
    "Model",
    "Place",
    "PurchaseEvidence",
    "Purchases",
    "Reader",
    "ReviewEvidence",
    "SearchEvidence",
    "Searches",
    "Settings",
    "SimilarEvidence",
    "explain",
    "explain_all",
    "fit",
    "score",
    "terms",
]
