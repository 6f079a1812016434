"""Genres from the names that Goodreads members gave their shelves."""

import pandas as pd

SHELVES = {
    "Fantasy": "fantasy urban-fantasy high-fantasy epic-fantasy ya-fantasy paranormal",
    "Science Fiction": "science-fiction sci-fi scifi sf dystopian dystopia space-opera",
    "Mystery": "mystery mysteries crime crime-fiction detective cozy-mystery",
    "Thriller": "thriller thrillers suspense mystery-thriller espionage",
    "Horror": "horror",
    "Romance": "romance contemporary-romance historical-romance paranormal-romance chick-lit",
    "Historical Fiction": "historical-fiction historical-romance",
    "Classics": "classics classic classic-literature modern-classics",
    "Literary Fiction": "literary-fiction literary contemporary-fiction magical-realism literature",
    "Young Adult": "young-adult ya teen ya-fiction ya-fantasy young-adult-fiction",
    "Children's": "childrens children children-s children-s-books childrens-books kids "
    "picture-books middle-grade",
    "Graphic Novels": "graphic-novels graphic-novel comics manga",
    "Poetry": "poetry poems",
    # The shelf "drama" mostly holds novels.
    "Drama": "plays play theatre theater",
    "Humour": "humor humour comedy",
    "Biography & Memoir": "biography biographies memoir memoirs autobiography biography-memoir",
    "History": "history american-history world-history military-history",
    "Science": "science popular-science physics biology",
    "Philosophy": "philosophy",
    "Psychology": "psychology",
    "Self-Help": "self-help self-improvement personal-development productivity",
    "Business": "business economics finance management leadership marketing",
    "Religion & Spirituality": "religion spirituality spiritual christian theology buddhism",
    "Travel": "travel",
    "Food": "food cookbooks cookbook cooking",
    "Adventure": "adventure action-adventure",
}
# People also shelve novels under these.
NON_FICTION = ("History", "Science", "Psychology")
MOST_GENRES = 3
# Any popular book is on a few shelves of every kind, so a genre must rival the book's first.
SHARE_OF_FIRST_GENRE = 0.2


def genres_by_book(shelvings: pd.DataFrame) -> dict[int, tuple[str, ...]]:
    """Each book's genres, strongest first, from the columns book, shelf and count."""
    meanings = pd.DataFrame(
        [(shelf, genre) for genre, shelves in SHELVES.items() for shelf in shelves.split()],
        columns=["shelf", "genre"],
    )
    votes = shelvings.merge(meanings).groupby(["book", "genre"], as_index=False)[["count"]].sum()
    votes = votes[~(votes["genre"].isin(NON_FICTION) & votes["book"].isin(_novels(shelvings)))]
    first = votes.groupby("book")["count"].transform("max")
    strong = votes[votes["count"] >= SHARE_OF_FIRST_GENRE * first]
    ranked = strong.sort_values("count", ascending=False, kind="stable")
    genres: dict[int, tuple[str, ...]] = {}
    for book, genre in zip(ranked["book"], ranked["genre"], strict=True):
        genres[book] = (*genres.get(book, ()), genre)[:MOST_GENRES]
    return genres


def _novels(shelvings: pd.DataFrame) -> "pd.Index[int]":
    side = shelvings["shelf"].map({"fiction": 1, "non-fiction": -1, "nonfiction": -1})
    balance = (side * shelvings["count"]).groupby(shelvings["book"]).sum()
    return balance.index[balance > 0]
