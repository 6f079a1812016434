"""The guards around every request. SECURITY.md says what they promise."""
