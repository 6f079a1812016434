"""A reader's say over their data: knowing it, taking it away and deleting it."""
