"""A trained model on disk: a folder with one JSON file and one safetensors file. Nothing is pickled."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from recommender.errors import RecommenderError

FORMAT = 1
SETTINGS_FILE = "model.json"
ARRAYS_FILE = "arrays.safetensors"


@dataclass(frozen=True)
class State:
    """All that a model is. A model made of models holds their states as its parts."""

    settings: dict[str, Any] = field(default_factory=dict)
    """Anything that JSON can hold; text such as ids and vocabularies belongs here."""
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    """Arrays of numbers or booleans."""
    parts: dict[str, "State"] = field(default_factory=dict)


def save(state: State, folder: Path) -> None:
    """Write a state into a folder, which is made if need be."""
    arrays: dict[str, np.ndarray] = {}
    model = _outline(state, arrays)
    content = safetensors.numpy.save(arrays)
    manifest = {"format": FORMAT, "sha256": _checksum(model, content), "model": model}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ARRAYS_FILE).write_bytes(content)
    (folder / SETTINGS_FILE).write_text(json.dumps(manifest), encoding="utf-8")


def load(folder: Path) -> State:
    """Read what `save` wrote, refusing a folder that is damaged or of a newer format."""
    try:
        manifest = json.loads((folder / SETTINGS_FILE).read_bytes())
        if manifest["format"] > FORMAT:
            raise RecommenderError(
                f"The model in {folder} has format {manifest['format']}, and this version reads up to "
                f"{FORMAT}. Upgrade wrenchgraph, or train again."
            )
        content = (folder / ARRAYS_FILE).read_bytes()
        if manifest["sha256"] != _checksum(manifest["model"], content):
            raise ValueError("its files do not match their checksum")
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise RecommenderError(
            f"The model in {folder} is missing or damaged ({error}). Train again."
        ) from error
    return _restore(manifest["model"], safetensors.numpy.load(content))


def _checksum(model: dict[str, Any], content: bytes) -> str:
    return hashlib.sha256(json.dumps(model).encode() + content).hexdigest()


def _outline(state: State, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    """The state as JSON, each array being moved to `arrays` and replaced by its key there."""
    keys = {name: str(len(arrays) + position) for position, name in enumerate(state.arrays)}
    arrays.update({keys[name]: np.asarray(array, order="C") for name, array in state.arrays.items()})
    parts = {name: _outline(part, arrays) for name, part in state.parts.items()}
    return {"settings": state.settings, "arrays": keys, "parts": parts}


def _restore(outline: dict[str, Any], arrays: dict[str, np.ndarray]) -> State:
    return State(
        outline["settings"],
        {name: arrays[key] for name, key in outline["arrays"].items()},
        {name: _restore(part, arrays) for name, part in outline["parts"].items()},
    )
