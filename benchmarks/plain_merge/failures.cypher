// The plain way to load, which the ingest benchmark measures the product against.
UNWIND $rows AS row WITH row.key AS key, row.id AS id
MERGE (f:Failure {wg_key: key}) SET f.id = id
