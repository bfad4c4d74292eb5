"""Content hashes. Stored keys depend on these, so they never change."""

import hashlib
import json

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(*content: object) -> str:
    """128 bits, in hex, that stand for any JSON values."""
    return hashlib.sha256(_canonical(content).encode()).hexdigest()[:32]
