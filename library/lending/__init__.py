"""Loans of e-books, and the queues for them."""
