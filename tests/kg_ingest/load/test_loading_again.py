"""However work orders are split, repeated and corrected, the graph ends as if loaded once."""

from datetime import datetime

import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from cypher import schema
from jobs.operations.orders import understood_orders
from kg_ingest.load.loading import unload
from tests.kg_ingest.reading import Read, as_set, work_orders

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


def numbered(*rows):
    return pd.DataFrame([row.split() for row in rows], columns=["work_order", "machine", "date", "failure"])


JANUARY = numbered("1 A 2023-01-02 Leak", "2 A 2023-01-06 Belt", "3 A 2023-01-09 Leak")


@pytest.mark.parametrize(
    ("second", "count"),
    [
        (numbered("1 A 2023-02-02 Trip", "2 A 2023-02-16 Leak", "3 A 2023-02-19 Leak"), 6),  # each month anew
        (numbered("1 A 2024-01-04 Leak", "2 A 2024-01-19 Belt", "3 A 2024-01-30 Leak"), 6),
        (numbered("1 A 2023-02-01 Leak", "2 A 2023-06-01 Belt", "3 A 2023-09-01 Leak"), 3),  # day for month
        (numbered("1 A 2024-01-02 Leak", "2 A 2024-01-06 Belt", "3 A 2024-01-09 Leak"), 3),  # a wrong year
        (JANUARY.assign(machine="B"), 3),
    ],
)
def test_numbers_that_start_again_are_told_from_corrections(second, count):
    assert len(Read(JANUARY, second)["id"]) == len(Read(JANUARY, second, second)["id"]) == count
    if count == 6:
        assert Read(pd.concat([second, JANUARY]))["id"] == Read(JANUARY, second)["id"]


def test_an_order_without_a_number_is_known_in_a_file_with_other_columns():
    bare = JANUARY.drop(columns="work_order")
    assert Read(bare, bare.assign(description="seen"), bare)["description"] == ["seen"] * 3
    assert Read(bare, JANUARY, bare)["id"] == ["1", "2", "3"]
    assert len(Read(bare, bare.assign(failure="Trip"))["id"]) == 6


def test_a_cause_does_not_take_the_place_of_a_code():
    causes = JANUARY.drop(columns="failure").assign(cause="Wear")
    whole = Read(JANUARY.assign(cause="Wear")).held[schema.WORK_ORDER].links
    for pieces in (JANUARY, causes), (causes, JANUARY):
        links = Read(*pieces).held[schema.WORK_ORDER].links
        assert all(as_set(links[link]) == as_set(whole[link]) for link in whole)


def test_the_two_ends_of_a_range_may_come_in_two_files():
    low, high = (
        pd.DataFrame({"material": ["A"], f"Sy {end} (MPa)": n}) for end, n in (("min", 2), ("max", 3))
    )
    values = Read(low, high, table="materials").held[schema.MATERIAL].links[schema.HAS_VALUE[schema.MATERIAL]]
    assert as_set(values) == {("a", "yield_strength", 2e6, 3e6)}


def test_an_order_without_a_number_gains_its_text_beside_others_that_have_one():
    bare = JANUARY.drop(columns="work_order")
    assert (
        len(Read(bare[:1].assign(description="seen"), bare[1:], bare.assign(description="seen"))["id"]) == 3
    )


def test_the_export_of_orders_loads_back_as_it_was(store, load):
    load(
        numbered("1 A 2023-01-02 Leak", "1 A 2023-01-02 Belt", "2 A 2023-01-06 Belt").assign(
            type=["Z1", "Z1", "Z2"], remedy=["Seal", "Swap", None], part=["P1", "P2", None]
        ),
        preventive=["Z2"],
    )
    before = work_orders(store)
    with store.reading() as graph:
        table = understood_orders(graph)
    load(table)
    assert work_orders(store) == before
