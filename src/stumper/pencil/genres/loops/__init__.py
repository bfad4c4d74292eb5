"""Genres that are answered by drawing lines."""
