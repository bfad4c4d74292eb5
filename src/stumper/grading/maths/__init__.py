"""Reads, evaluates and compares mathematics written in LaTeX, Unicode or plain text."""
