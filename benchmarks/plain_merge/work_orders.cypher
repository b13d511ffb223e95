// The plain way to load, which the ingest benchmark measures the product against.
UNWIND $rows AS row
WITH row.wg_key AS key, row.id AS id, row.date AS date, row.description AS description, row.type AS type,
     row.corrective AS corrective, row.downtime_hours AS hours, row.cost AS cost
MERGE (w:WorkOrder {wg_key: key})
SET w.id = id, w.date = date, w.description = description, w.type = type, w.corrective = corrective,
    w.downtime_hours = hours, w.cost = cost
