// The failures that the records name. Only the failures table sets `ignore`.
// types: described BOOL, ignored BOOL, events INT64
MATCH (f:Failure) WHERE f.wg_key IS NOT NULL AND NOT f.wg_derived
OPTIONAL MATCH (w:WorkOrder)-[:FOUND]->(f)
WITH f, count(CASE WHEN w.corrective THEN 1 END) AS events
RETURN f.id AS failure, f.name AS name, f.ignore IS NOT NULL AS described,
       coalesce(f.ignore, false) AS ignored, events
