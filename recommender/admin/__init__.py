from recommender.admin import curation, explorer, runs

__all__ = ["curation", "explorer", "runs"]
