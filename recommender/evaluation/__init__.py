"""Comparing the methods on the library's own history. See docs/evaluating.md."""
