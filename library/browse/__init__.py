"""The pages that draw on several subjects: home, search, and a book, author, series or genre."""
