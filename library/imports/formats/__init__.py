"""One small reader for each file format. None of them touches the database."""
