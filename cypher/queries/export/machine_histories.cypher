// One row for each failure of each corrective order; an order without a code has a row with none.
// types: date TIMESTAMP
// for each: w
MATCH (m:Machine)-[:HAD]->(w:WorkOrder) WHERE w.corrective AND w.wg_key IS NOT NULL AND m.wg_key IS NOT NULL
OPTIONAL MATCH (w)-[:FOUND]->(f:Failure)
WITH m, w, f WHERE NOT coalesce(f.ignore, false)
RETURN m.id AS machine, w.date AS date, f.id AS failure, w.id AS work_order, w.description AS description
