"""The files that people write: scenarios and levels."""
