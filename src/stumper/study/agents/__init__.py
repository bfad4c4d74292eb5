"""Attempts with tools: the loop of turns, its limits, and the tools."""
