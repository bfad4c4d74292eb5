"""Reads a model's config.json, and refuses what the runtime would compute wrongly."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stumper.core.errors import InputError

ELSEWHERE = "Serve the model with llama.cpp, vLLM or Ollama, and reach it with compatible:NAME and a base_url."
_KINDS = {"llama": "LlamaForCausalLM", "mistral": "MistralForCausalLM", "qwen2": "Qwen2ForCausalLM"}
_ROPE_SETTINGS = {
    "default": (),
    "linear": ("factor",),
    "llama3": ("factor", "low_freq_factor", "high_freq_factor", "original_max_position_embeddings"),
}


@dataclass(frozen=True)
class Architecture:
    layers: int
    heads: int
    key_heads: int
    head_size: int
    context: int
    epsilon: float
    tied: bool
    """The output layer shares the embeddings' weights."""
    rope_base: float
    rope_kind: str
    rope: Mapping[str, float]


def read_json(path: Path) -> dict[str, Any]:
    """An absent file is an empty one."""
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {error}. Fetch or save the model again.") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: must hold a JSON object. Fetch or save the model again.")
    return content


def read_architecture(folder: Path, name: str) -> Architecture:
    config = {key: value for key, value in read_json(folder / "config.json").items() if value is not None}
    try:
        if not (obstacle := _obstacle(config)):
            return _architecture(config)
    except KeyError as error:
        obstacle = f"its config.json lacks {error}"
    except (AttributeError, TypeError, ValueError, ZeroDivisionError) as error:
        obstacle = f"its config.json has a value of the wrong kind ({error})"
    raise InputError(f"local: cannot load {name}: {obstacle}. {ELSEWHERE}")


def _obstacle(config: Mapping[str, Any]) -> str | None:
    if not config:
        return "it has no config.json"
    kind, rope = config["model_type"], _rope(config)
    classes = config.get("architectures", [])
    if kind not in _KINDS or (classes and _KINDS[kind] not in classes):
        return (
            f"its architecture is {', '.join(classes) or kind}, and only Llama, Mistral and Qwen2 generators run here"
        )
    if "quantization_config" in config or "quantization" in config:
        return "its weights are quantised"
    if config.get("hidden_act", "silu") != "silu":
        return f"its activation is {config['hidden_act']}, not silu"
    if rope["rope_type"] not in _ROPE_SETTINGS:
        return f"its positions use {rope['rope_type']} scaling"
    if rope.get("partial_rotary_factor", config.get("partial_rotary_factor", 1)) != 1:
        return "its positions rotate only a part of each head"
    return None


def _rope(config: Mapping[str, Any]) -> dict[str, Any]:
    """Transformers 4 writes rope_theta and rope_scaling; Transformers 5 puts both in rope_parameters."""
    given = config.get("rope_scaling") or config.get("rope_parameters") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), "rope_type": given.get("type", "default"), **given}


def _architecture(config: Mapping[str, Any]) -> Architecture:
    heads, rope = int(config["num_attention_heads"]), _rope(config)
    context = int(config["max_position_embeddings"])
    # Within its window, sliding attention is plain attention.
    if config["model_type"] == "mistral" or config.get("use_sliding_window"):
        context = min(context, int(config.get("sliding_window", context)))
    return Architecture(
        layers=int(config["num_hidden_layers"]),
        heads=heads,
        key_heads=int(config.get("num_key_value_heads", heads)),
        head_size=int(config.get("head_dim", config["hidden_size"] // heads)),
        context=context,
        epsilon=float(config.get("rms_norm_eps", 1e-6)),
        tied=bool(config.get("tie_word_embeddings")),
        rope_base=float(rope["rope_theta"]),
        rope_kind=rope["rope_type"],
        rope={key: float(rope[key]) for key in _ROPE_SETTINGS[rope["rope_type"]]},
    )
