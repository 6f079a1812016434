"""Suggestions: the nightly run, the model store, serving and reasons."""
