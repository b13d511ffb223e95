// The causes, remedies and parts on each failure's orders. One that names no failure is the whole order's.
// types: orders INT64
MATCH (f:Failure)<-[:FOUND|GROUPED_AS]-(w:WorkOrder)-[r:CAUSED_BY]->(n:Cause)
WHERE f.wg_key IN $failures AND w.corrective AND w.date < $as_of AND coalesce(r.failure, f.wg_key) = f.wg_key
RETURN f.id AS failure, 'causes' AS finding, n.id AS name, count(w) AS orders
UNION ALL
MATCH (f:Failure)<-[:FOUND|GROUPED_AS]-(w:WorkOrder)-[r:FIXED_BY]->(n:Remedy)
WHERE f.wg_key IN $failures AND w.corrective AND w.date < $as_of AND coalesce(r.failure, f.wg_key) = f.wg_key
RETURN f.id AS failure, 'remedies' AS finding, n.id AS name, count(w) AS orders
UNION ALL
MATCH (f:Failure)<-[:FOUND|GROUPED_AS]-(w:WorkOrder)-[:REPLACED]->(n:Part)
WHERE f.wg_key IN $failures AND w.corrective AND w.date < $as_of
RETURN f.id AS failure, 'parts' AS finding,
  CASE WHEN n.name IS NULL THEN n.id ELSE n.id + ' ' + n.name END AS name, count(w) AS orders
