"""One reader's list, from their live history and the version that serves."""
