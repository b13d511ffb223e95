import json
import tarfile
import zipfile
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from recommender import storage
from recommender.errors import RecommenderError
from recommender.failures.model import FailureModel
from recommender.materials.model import MaterialModel
from recommender.materials.rankers.akgp import TOWER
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
    inner = state.members["inner"]
    assert (state.settings, inner.settings) == ({"blend": 0.25}, {"words": ["Öl", "a/b"]})
    assert state.arrays["weights"].tolist() is True
    assert inner.arrays["weights"].tolist() == [[0, 3], [1, 4], [2, 5]]
    assert inner.arrays["none"].shape == (0, 2)
    assert state.members["bare"] == State()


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
        lambda file: file.write_bytes(file.read_bytes().replace(b"3", b"4")),
        lambda file: file.write_text("[]"),
    ],
    ids=["gone", "cut short", "altered", "replaced"],
)
def test_damage_is_a_clear_error(folder, name, damage):
    damage(folder / name)
    with pytest.raises(RecommenderError, match="missing or damaged"):
        load(folder)


@pytest.mark.parametrize("number", [0, -1, 0.5, "1", None])
def test_a_format_that_never_was_is_damage(folder, number):
    manifest = json.loads((folder / SETTINGS_FILE).read_text())
    (folder / SETTINGS_FILE).write_text(json.dumps(manifest | {"format": number}))
    with pytest.raises(RecommenderError, match="missing or damaged"):
        load(folder)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The folders of the models that the release of format 1 wrote."""
    home = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).parent.parent / "stored/format-1.tar.xz") as archive:
        archive.extract("backup.zip", home, filter="data")
    with zipfile.ZipFile(home / "backup.zip") as backup:
        backup.extractall(home)
    return sorted((home / "models").iterdir())


def model_of(state):
    model = (MaterialModel if "materials" in state.settings else FailureModel).from_state(state, "cpu")
    for ranker in model.rankers.values():
        getattr(ranker, "model", None)  # the papers' networks are built at their first use
    return model


def with_steps(monkeypatch, *steps):
    monkeypatch.setattr(storage, "MIGRATIONS", [*storage.MIGRATIONS, *steps])
    monkeypatch.setattr(storage, "FORMAT", storage.FORMAT + len(steps))


def noting(name):
    def step(state):
        return replace(state, settings=state.settings | {"steps": [*state.settings.get("steps", []), name]})

    return step


def test_a_released_model_is_understood_whole(released, tmp_path):
    """Taken apart and put together again, it holds all that it held."""

    def contents(state):
        arrays = {name: (array.dtype, array.shape, array.tobytes()) for name, array in state.arrays.items()}
        return state.settings, arrays, {name: contents(member) for name, member in state.members.items()}

    assert {type(model_of(load(folder))) for folder in released} == {FailureModel, MaterialModel}
    for folder in released:
        save(model_of(load(folder)).state(), tmp_path)
        assert contents(load(tmp_path)) == contents(load(folder))


def test_each_step_that_a_model_lacks_runs_once_in_order_and_no_file_changes(released, monkeypatch, tmp_path):
    files = {file: file.read_bytes() for file in released[0].iterdir()}
    with_steps(monkeypatch, noting("first"))
    save(load(released[0]), tmp_path)
    with_steps(monkeypatch, noting("second"))
    assert [load(one).settings["steps"] for one in (released[0], tmp_path)] == [["first", "second"]] * 2
    assert {file: file.read_bytes() for file in released[0].iterdir()} == files


def test_a_step_that_does_not_find_what_it_expects_is_a_clear_error(released, monkeypatch):
    with_steps(monkeypatch, lambda state: state.members["absent"])
    with pytest.raises(RecommenderError, match="does not have the shape"):
        load(released[0])


def tables_of(state):
    yield from (state.settings, state.arrays)
    for member in state.members.values():
        yield from tables_of(member)


def test_a_model_that_lacks_any_setting_or_array_is_a_clear_error(released):
    for state in map(load, released):
        if "materials" in state.settings:  # which scores with a part of its AKGP
            akgp = state.members["akgp"]
            needed = {name: akgp.arrays[name] for name in TOWER}
            state.members["akgp"] = State({"config": akgp.settings["config"]}, needed)
        for table in tables_of(state):
            for name in list(table):
                value = table.pop(name)
                with pytest.raises(RecommenderError, match="does not have the shape"):
                    model_of(state)
                table[name] = value


def test_a_model_that_lacks_a_ranker_or_has_an_unknown_one_is_a_clear_error(released):
    for state in map(load, released):
        lacking, unknown, weights = deepcopy(state), deepcopy(state), state.settings["weights"]
        del lacking.members[max(weights, key=weights.get)]
        unknown.settings["weights"]["oracle"], unknown.members["oracle"] = 1.0, State()
        for odd in (lacking, unknown):
            with pytest.raises(RecommenderError, match="does not have the shape"):
                model_of(odd)
