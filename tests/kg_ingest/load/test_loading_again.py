"""However work orders are split, repeated and corrected, the graph ends as if loaded once."""

from datetime import datetime

import pandas as pd
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from kg_ingest.load.loading import unload
from tests.kg_ingest.reading import Read, work_orders

FINDINGS = st.tuples(
    st.sampled_from([None, "Leak", "Noise"]),
    st.sampled_from([None, "Wear"]),
    st.sampled_from([None, "Fix", "Swap"]),
)
ORDERS = st.fixed_dictionaries(
    {
        "machine": st.sampled_from(["A", "0022", "NA"]),
        "date": st.sampled_from([datetime(2024, 1, 2), datetime(2024, 2, 1, 8, 30)]),
        "description": st.sampled_from([None, "oil, 'hot'", "=1"]),
        "type": st.sampled_from([None, "PM"]),
        "cost": st.sampled_from([None, 0.1, 1.234]),
        "findings": st.sets(FINDINGS, min_size=1, max_size=3),
    }
)
NUMBERS = st.sampled_from(["1", "2", "3", "04"])


def frame(orders):
    return pd.DataFrame(
        {"work_order": number, **order, "failure": failure, "cause": cause, "remedy": remedy}
        for number, order in orders.items()
        for failure, cause, remedy in sorted(order["findings"], key=str)
    ).drop(columns="findings")


def expected(orders):
    """The graph of these orders, worked out without the product."""
    rows = {
        (number, o["date"], o["description"], o["type"], None, o["type"] is None, None, o["cost"])
        for number, o in orders.items()
    }
    found = [(n, *((text or "").lower() for text in row)) for n, o in orders.items() for row in o["findings"]]
    failures = {number: {row[1] for row in found if row[0] == number and row[1]} for number in orders}
    only = {number: "".join(its) if len(its) == 1 else "" for number, its in failures.items()}
    found = [(number, failure or only[number], *rest) for number, failure, *rest in found]
    return rows, {
        "HAD": sorted((number, order["machine"].lower()) for number, order in orders.items()),
        "FOUND": sorted({(number, failure) for number, failure, _, _ in found if failure}),
        "CAUSED_BY": sorted({(number, cause, failure) for number, failure, cause, _ in found if cause}),
        "FIXED_BY": sorted({(number, remedy, failure) for number, failure, _, remedy in found if remedy}),
        "REPLACED": [],
    }


@settings(
    max_examples=3, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(orders=st.dictionaries(NUMBERS, ORDERS, min_size=3), data=st.data())
def test_overlapping_pieces_equal_one_load_and_the_last_correction_wins(store, load, orders, data):
    first = data.draw(st.sets(st.sampled_from(sorted(orders)), min_size=1))
    second = data.draw(st.sets(st.sampled_from(sorted(orders)), min_size=1)) | (orders.keys() - first)
    pieces = data.draw(st.permutations([first, second, first]))
    loads = {load(frame({number: orders[number] for number in sorted(piece)})).load for piece in pieces}
    assert work_orders(store) == expected(orders)

    corrections = data.draw(st.dictionaries(NUMBERS, ORDERS, min_size=1, max_size=2))
    # On another day as well, it would be another order.
    corrections = {n: one | {"date": orders.get(n, one)["date"]} for n, one in corrections.items()}
    loads.add(load(frame(corrections)).load)
    assert work_orders(store) == expected(orders | corrections)

    for one in sorted(loads):
        unload(store, one)
    assert work_orders(store) == expected({})


@settings(max_examples=6)
@given(st.lists(st.tuples(st.sampled_from("AB"), st.sampled_from(["Leak", "Noise"])), min_size=1), st.data())
def test_an_order_without_a_number_gets_the_same_id_in_any_file(events, data):
    def ids(events, spell=str):
        rows = [(spell(machine), "2024-01-05", spell(failure)) for machine, failure in events]
        return Read(pd.DataFrame(rows, columns=["machine", "date", "failure"]))["id"]

    assert len(set(ids(events))) == len(events)
    assert ids(data.draw(st.permutations(events)), str.lower) == ids(events)
    assert set(ids(events[:1])) <= set(ids(events))


def test_those_ids_never_change_between_releases():
    order = pd.DataFrame({"machine": ["A", "A"], "date": "2024-01-05", "failure": "Leak"})
    assert Read(order)["id"] == ["WO-9aec8b1889eb67", "WO-9aec8b1889eb67-2"]
