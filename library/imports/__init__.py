"""One small reader for each file format, and one way into the database."""
