"""Background work that survives a lost message, a dead worker and a broker outage."""
