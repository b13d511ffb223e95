import pandas as pd
import pytest

from cypher import schema
from kg_ingest.errors import IngestError
from tests.kg_ingest.reading import Read, nodes


def orders(machine, number="W1"):
    return pd.DataFrame({"work_order": [number], "machine": machine, "date": "2024-01-05", "failure": "x"})


@pytest.mark.parametrize(("first", "second"), [("5401", "5401.0"), ("5401.0", "5401"), ("005401", "5,401")])
def test_a_resaved_id_makes_no_second_record(load, store, first, second):
    with pytest.raises(IngestError, match=r"one machine\?.*--ids same or --ids different"):
        load(orders(first), orders(second, "W2"))
    load(orders(first, first))
    with pytest.raises(IngestError, match=f"Are {first} and {second} one machine"):
        load(orders(second))
    with pytest.raises(IngestError, match="one work order"):
        load(orders(first, second), dry_run=True)
    assert not load(orders(second, second), ids="same").added
    assert nodes(store, schema.MACHINE, "id") == nodes(store, schema.WORK_ORDER, "id") == {(first,)}


@pytest.mark.parametrize("resaved", ["1,001", "1 001", "1'001", "1.001,00"])
def test_a_thousands_separator_within_one_file_is_asked_about(resaved):
    twice = pd.concat([orders("M", "1001"), orders("M", resaved)])
    with pytest.raises(IngestError, match="one work order"):
        Read(twice)
    assert Read(twice, ids="same")["id"] == ["1001"]


def test_ids_that_their_table_lists_side_by_side_are_two(load, store):
    load(pd.DataFrame({"machine": ["1", "1.0"], "parent": [None, "1"]}), table="machines")
    load(orders("1.0"), orders("1", "W2"))
    assert nodes(store, schema.MACHINE, "id") == {("1",), ("1.0",)}
