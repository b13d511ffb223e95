// The plain way to load, which the ingest benchmark measures the product against.
UNWIND $rows AS row
MATCH (m:Machine {wg_key: row.source})
MATCH (w:WorkOrder {wg_key: row.target})
MERGE (m)-[:HAD]->(w)
