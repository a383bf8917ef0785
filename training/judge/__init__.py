"""Data, training and export for the judge. See ../README.md."""
