import json

import numpy as np
import pytest

from recommender.errors import RecommenderError
from recommender.storage import ARRAYS_FILE, SETTINGS_FILE, State, load, save


@pytest.fixture
def folder(tmp_path):
    inner = State(
        {"words": ["Öl", "a/b"]}, {"weights": np.arange(6.0).reshape(2, 3).T, "none": np.zeros((0, 2))}
    )
    save(
        State({"blend": 0.25}, {"weights": np.array(True)}, {"inner": inner, "bare": State()}),
        tmp_path / "model",
    )
    return tmp_path / "model"


def test_a_nested_state_comes_back_as_it_was(folder):
    state = load(folder)
    inner = state.parts["inner"]
    assert (state.settings, inner.settings) == ({"blend": 0.25}, {"words": ["Öl", "a/b"]})
    assert state.arrays["weights"].tolist() is True
    assert inner.arrays["weights"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert inner.arrays["none"].shape == (0, 2)
    assert state.parts["bare"] == State()


def test_a_newer_format_is_refused(folder):
    (folder / SETTINGS_FILE).write_text(json.dumps({"format": 99}))
    with pytest.raises(RecommenderError, match="format 99"):
        load(folder)


@pytest.mark.parametrize("name", [SETTINGS_FILE, ARRAYS_FILE])
@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.unlink(),
        lambda file: file.write_bytes(file.read_bytes()[:-3]),
        lambda file: file.write_bytes(file.read_bytes().replace(b"2", b"3")),
        lambda file: file.write_text("[]"),
    ],
    ids=["gone", "cut short", "altered", "replaced"],
)
def test_damage_is_a_clear_error(folder, name, damage):
    damage(folder / name)
    with pytest.raises(RecommenderError, match="missing or damaged"):
        load(folder)
