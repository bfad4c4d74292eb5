"""Files that users bring: tables, items and results."""
