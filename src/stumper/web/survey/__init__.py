"""The pages of a survey's participants, and its packs on paper."""
