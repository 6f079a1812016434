"""The title, authors and the rest, from the package file of EPUB 2 or 3."""

from library.ebooks.details import Details
from library.ebooks.epub.cover import read_cover
from library.ebooks.epub.markup import Element, attribute, text_of
from library.ebooks.epub.package import Epub


def read_details(epub: Epub) -> Details:
    refinements = {
        (meta.get("refines"), meta.get("property")): text_of(meta)
        for meta in reversed(epub.find("metadata//{*}meta"))
    }

    def about(element: Element, name: str) -> str:
        return attribute(element, name) or refinements.get((f"#{element.get('id')}", name), "")

    def all_of(name: str) -> tuple[str, ...]:
        return tuple(map(text_of, epub.dublin_core(name)))

    def first(name: str) -> str:
        return next(iter(all_of(name)), "")

    titles = [title for title in epub.dublin_core("title") if about(title, "title-type") == "main"]
    authors = [who for who in epub.dublin_core("creator") if about(who, "role") in ("", "aut")]
    # A collection may also be a "set", such as a newspaper's hundred best novels.
    series = [
        (text_of(meta), about(meta, "group-position"))
        for meta in epub.find("metadata//{*}meta[@property='belongs-to-collection']")
        if about(meta, "collection-type") == "series"
    ]
    name, position = (
        series[0] if series else (epub.meta("calibre:series"), epub.meta("calibre:series_index"))
    )
    return Details(
        title=text_of(titles[0]) if titles else first("title"),
        authors=tuple(map(text_of, authors)) or all_of("creator"),
        language=epub.language,
        publisher=first("publisher"),
        published=first("date"),
        description=first("description"),
        subjects=all_of("subject"),
        identifiers=tuple(
            text_of(identifier)
            for identifier in epub.dublin_core("identifier")
            if attribute(identifier, "scheme").lower() in ("", "isbn")
        ),
        series=name,
        position=position.removesuffix(".0") if name else "",
        cover=read_cover(epub),
    )
