"""From the database to the engine's arrays."""
