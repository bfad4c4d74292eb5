"""The SQLite database of a study."""
