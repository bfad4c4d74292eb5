"""Genres that are answered by placing numbers or symbols."""
