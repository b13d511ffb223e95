import importlib

import pytest


@pytest.mark.parametrize("name", ["failures", "materials", "akgp", "akcisr"])
@pytest.mark.parametrize("given", [False, True], ids=["no folder", "an empty folder"])
def test_a_benchmark_without_its_data_says_what_it_needs(name, given, tmp_path, capsys):
    benchmark = importlib.import_module(f"benchmarks.{name}")
    with pytest.raises(SystemExit):
        list(benchmark.main(["--data", str(tmp_path)] if given else []))
    assert "--data must name a folder that holds" in capsys.readouterr().err
