"""Genres that are answered by shading cells."""
