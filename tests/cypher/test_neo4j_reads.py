import pandas as pd
import pytest

from cypher import schema
from cypher.fetch import fetch_links
from cypher.query import Query
from cypher.stores import neo4j_reads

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


@pytest.mark.parametrize("nodes_per_record", [1, 2, 5])
def test_parts_of_an_answer_add_up_to_the_whole(neo4j_store, monkeypatch, nodes_per_record):
    monkeypatch.setattr(neo4j_reads, "NODES_PER_RECORD", nodes_per_record)
    monkeypatch.setattr(neo4j_reads, "MOST_COLLECTED", 1)
    text = (
        "MATCH (n:Part) WHERE n.wg_key <> 'b' RETURN n.wg_key AS key\nUNION ALL\n"
        "MATCH (n:Cause) RETURN n.wg_key AS key\nUNION ALL\nMATCH (n:Remedy) RETURN n.wg_key AS key"
    )
    with neo4j_store.writing() as graph:
        assert graph.execute(Query(text, for_each="n"), {}).to_pydict() == {"key": []}
        graph.put(schema.PART, pd.DataFrame({"wg_key": list("abcde")}))
        graph.put(schema.REMEDY, pd.DataFrame({"wg_key": list("ax")}))
        assert sorted(graph.execute(Query(text, for_each="n"), {})["key"].to_pylist()) == list("aacdex")


def test_a_read_by_keys_is_linear_though_the_index_samples_are_stale(neo4j_store, empty_neo4j, monkeypatch):
    def hits(step):
        return step["dbHits"] + sum(map(hits, step.get("children", ())))

    keys, asked, collecting = pd.Series(map(str, range(1000))), [], neo4j_reads.collecting
    with neo4j_store.writing() as graph, empty_neo4j.driver() as driver:
        driver.execute_query("CALL db.prepareForReplanning()")
        graph.put(schema.PRODUCT, pd.DataFrame({"wg_key": keys}))
        links = {schema.CONTAINS: pd.DataFrame({"owner": keys, "other": keys})}
        graph.put(schema.PART, pd.DataFrame({"wg_key": keys}), links)
        monkeypatch.setattr(neo4j_reads, "collecting", lambda query: asked.append(query) or collecting(query))
        assert len(fetch_links(graph, schema.CONTAINS, keys[:200])) == 200
        profiled = driver.execute_query(f"PROFILE {collecting(asked[-1])}", keys=keys[:200].tolist())
    assert hits(profiled.summary.profile) < 20 * len(keys)


def test_a_query_knows_its_columns():
    text = "RETURN 1 AS one UNION RETURN machine, coalesce(max(a, b), 0) AS `load`\nORDER BY machine, `load`"
    assert Query(text).columns == ["machine", "load"]
    assert Query("MATCH (n) DELETE n").columns == []
