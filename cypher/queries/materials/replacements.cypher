// One row for each failure of each part replaced in a corrective order. `material` is the part's at the time.
// types: date TIMESTAMP
// for each: p
MATCH (w:WorkOrder)-[r:REPLACED]->(p:Part) WHERE w.corrective AND w.wg_key IS NOT NULL AND p.wg_key IS NOT NULL
OPTIONAL MATCH (w)-[:FOUND]->(f:Failure)
WITH w, r, p, f WHERE NOT coalesce(f.ignore, false)
RETURN w.id AS work_order, w.date AS date, p.id AS part, r.material AS material, f.id AS failure, f.name AS name
