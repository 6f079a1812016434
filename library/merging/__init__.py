"""Making one book, or one author, of two, in a way that can be undone."""
