"""Finding books. The database holds each book's words; each process inverts them in memory."""
