"""Reads safetensors files. The safetensors library cannot give bfloat16 to NumPy."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from stumper.core.digest import digest
from stumper.core.downloads import check_download, file_sha256
from stumper.core.errors import InputError
from stumper.providers.local.architecture import ELSEWHERE, read_json

INDEX = "model.safetensors.index.json"
_HEADER_BYTES = 100_000_000
_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}

Tensors = dict[str, NDArray[np.float32]]


def weight_files(folder: Path) -> list[Path]:
    shards = set(read_json(folder / INDEX).get("weight_map", {}).values())
    if not shards or (folder / "model.safetensors").exists():
        return [folder / "model.safetensors"]
    return [folder / Path(shard).name for shard in sorted(shards)]


def fingerprint(folder: Path, *, downloaded: bool = False) -> str:
    """Stands for the weights and their configuration, wherever they lie."""
    hashes = []
    for path in [folder / "config.json", *weight_files(folder)]:
        if not path.is_file():
            raise InputError(f"{path} is missing, and local: reads only safetensors weights. {ELSEWHERE}")
        hashes.append(file_sha256(path))
        if downloaded:
            check_download(path, hashes[-1])
    return digest(hashes)


def read_tensors(folder: Path) -> Tensors:
    tensors: Tensors = {}
    for path in weight_files(folder):
        try:
            tensors |= _read(path)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path}: is cut short, or is no safetensors file. Fetch or save it again.") from None
    return tensors


def _read(path: Path) -> Tensors:
    tensors: Tensors = {}
    with path.open("rb") as file:
        header = json.loads(file.read(min(int.from_bytes(file.read(8), "little"), _HEADER_BYTES)))
        header.pop("__metadata__", None)
        start = file.tell()
        for name, entry in header.items():
            if (kind := entry["dtype"]) not in _TYPES:
                raise InputError(f"{path}: {name} is stored as {kind}, which local: cannot read. {ELSEWHERE}")
            first, last = entry["data_offsets"]
            file.seek(start + first)
            stored = np.frombuffer(file.read(last - first), _TYPES[kind]).reshape(entry["shape"])
            # A bfloat16 is the upper half of a float32.
            wide = np.left_shift(stored, 16, dtype=np.uint32).view(np.float32) if kind == "BF16" else stored
            tensors[name] = wide.astype(np.float32, copy=False)
    return tensors
