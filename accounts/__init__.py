"""Logins, readers and what they choose to tell us."""
