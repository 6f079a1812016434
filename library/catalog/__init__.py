"""Books, editions, authors, series and genres, and the search over them."""
