"""Finds the provider that a model's id names."""

from importlib import import_module
from pathlib import Path

from stumper.core.errors import InputError, unknown
from stumper.core.model import Model
from stumper.core.plugins import load_plugin, plugins
from stumper.providers.base import BatchProvider, Provider

_BUILTIN = {
    "anthropic": "Anthropic",
    "baseline": "Baseline",
    "command": "Command",
    "compatible": "Compatible",
    "local": "Local",
    "openai": "OpenAI",
}


def provider_for(model: Model, folder: Path) -> Provider:
    name = model.provider
    if name in _BUILTIN:
        kind = getattr(import_module(f"stumper.providers.{name}"), _BUILTIN[name])
    elif name in plugins("providers"):
        kind = load_plugin("providers", name)
    else:
        raise unknown("provider", name, [*_BUILTIN, *plugins("providers")])
    provider: Provider = kind(model, folder)
    if model.batch and not isinstance(provider, BatchProvider):
        raise InputError(f"{name}: has no batch API. Remove batch = true; openai: and anthropic: have one.")
    return provider
