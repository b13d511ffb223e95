// The plain way to load, which the ingest benchmark measures the product against.
UNWIND $rows AS row
MATCH (w:WorkOrder {wg_key: row.source})
MATCH (f:Failure {wg_key: row.target})
MERGE (w)-[:FOUND]->(f)
