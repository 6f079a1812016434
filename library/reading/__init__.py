"""Ratings, shelves, reviews, and what a reader viewed and searched for."""
