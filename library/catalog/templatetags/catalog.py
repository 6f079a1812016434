import zlib
from typing import Any

from django import template

from library.catalog.models import Book
from library.money import format_money

register = template.Library()

MOTIFS = 8
SHADES = 3
# Palettes in static/css/covers.css.
PALETTES = {
    "forest": ("fantasy", "adventure", "travel"),
    "midnight": ("science-fiction", "science", "philosophy"),
    "soot": ("horror", "thriller", "mystery"),
    "rose": ("romance", "poetry"),
    "oxblood": ("classics", "drama", "history", "historical-fiction"),
    "mustard": ("humour", "childrens", "food", "graphic-novels"),
    "teal": ("young-adult", "psychology", "business"),
    "linen": ("literary-fiction", "biography-memoir", "self-help", "religion-spirituality"),
}
PALETTE_OF_GENRE = {genre: palette for palette, genres in PALETTES.items() for genre in genres}


@register.inclusion_tag("catalog/cover.html")
def cover(book: Book) -> dict[str, Any]:
    """The cover file, or a design that stays the same for a book. A series shares its motif."""
    of_book = zlib.crc32(book.title.encode())
    of_series = zlib.crc32(str(book.series_id).encode()) if book.series_id else of_book
    any_palette = list(PALETTES)[of_series // 64 % len(PALETTES)]
    title = book.title.split(": ")[0] if len(book.title) > 40 else book.title
    longest_word = max(map(len, title.split()), default=0)
    return {
        "book": book,
        "title": title,
        "palette": PALETTE_OF_GENRE.get(book.main_genre, any_palette),
        "shade": of_book // MOTIFS % SHADES,
        "motif": of_series % MOTIFS,
        "size": "small"
        if len(title) > 34 or longest_word > 11
        else "large"
        if len(title) < 15 and longest_word < 9
        else "medium",
    }


@register.filter
def money(minor: int, currency: str) -> str:
    return format_money(minor, currency)
