"""The nouns that every other layer speaks in. Imports only the standard library."""
