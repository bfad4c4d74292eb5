"""Running a model's Python where it can do no harm."""
