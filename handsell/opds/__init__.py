"""The catalogue for e-reader apps."""
