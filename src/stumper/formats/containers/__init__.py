"""The file formats that hold tables. Each module turns one into rows, and knows nothing of what they mean."""
