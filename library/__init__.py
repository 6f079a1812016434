"""One small app per subject."""
