import pandas as pd
import pytest

from cypher import neo4j_reads, schema
from cypher.query import Query

DATES = ["1950-06-01 23:59:59.999999", None, "9999-12-31 00:00:00.000001"]


@pytest.mark.parametrize("most", [2, 3])
def test_rows_keep_their_order_and_times_whether_collected_or_streamed(neo4j_store, monkeypatch, most):
    monkeypatch.setattr(neo4j_reads, "MOST_COLLECTED", most)
    dates = pd.Series(DATES, dtype="datetime64[us]")
    with neo4j_store.writing() as graph:
        graph.put(schema.WORK_ORDER, pd.DataFrame({"wg_key": list("cba"), "date": dates}))
        text = "MATCH (w:WorkOrder) RETURN w.wg_key AS key, w.date AS date\nORDER BY key DESC"
        table = graph.execute(Query(text, {"date": schema.TIME}), {}).to_pandas()
    pd.testing.assert_series_equal(table["date"], dates, check_names=False)


def test_a_query_knows_its_columns():
    text = "RETURN 1 AS one UNION RETURN machine, coalesce(max(a, b), 0) AS `load`\nORDER BY machine, `load`"
    assert Query(text).columns == ["machine", "load"]
    assert Query("MATCH (n) DELETE n").columns == []
