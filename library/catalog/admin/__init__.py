from library.catalog.admin import books, names

__all__ = ["books", "names"]
