"""Rules that several genres share."""
