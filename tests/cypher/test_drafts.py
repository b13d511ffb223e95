import pytest

from cypher.drafts import drafted


def write(path, fail):
    with drafted(path) as draft:
        draft.mkdir()
        (draft / "table").write_text("whole")
        if fail:
            raise OSError


def test_a_folder_appears_whole_or_leaves_nothing(tmp_path):
    with pytest.raises(OSError):  # noqa: PT011
        write(tmp_path / "digest", fail=True)
    assert not list(tmp_path.iterdir())
    write(tmp_path / "digest", fail=False)
    assert [file.read_text() for file in tmp_path.glob("*/*")] == ["whole"]
