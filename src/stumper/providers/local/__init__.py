"""`local:` runs a Llama-style model on this machine's processor, with CTranslate2."""

from stumper.providers.local.provider import DEFAULT_MODEL, Local

__all__ = ["DEFAULT_MODEL", "Local"]
