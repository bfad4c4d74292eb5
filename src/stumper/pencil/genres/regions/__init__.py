"""Genres that are answered by dividing the grid."""
