// A cause or remedy that names no failure is the whole order's.
// types: orders INT64
MATCH (f:Failure {wg_key: $failure})<-[:FOUND|GROUPED_AS]-(w:WorkOrder)-[r:CAUSED_BY]->(n:Cause)
WHERE w.wg_key IS NOT NULL AND w.corrective AND w.date < $before AND coalesce(r.failure, f.wg_key) = f.wg_key
RETURN 'cause' AS finding, n.id AS name, count(*) AS orders
UNION ALL
MATCH (f:Failure {wg_key: $failure})<-[:FOUND|GROUPED_AS]-(w:WorkOrder)-[r:FIXED_BY]->(n:Remedy)
WHERE w.wg_key IS NOT NULL AND w.corrective AND w.date < $before AND coalesce(r.failure, f.wg_key) = f.wg_key
RETURN 'remedy' AS finding, n.id AS name, count(*) AS orders
UNION ALL
MATCH (f:Failure {wg_key: $failure})<-[:FOUND|GROUPED_AS]-(w:WorkOrder)-[:REPLACED]->(n:Part)
WHERE w.wg_key IS NOT NULL AND w.corrective AND w.date < $before
RETURN 'part' AS finding, n.id AS name, count(*) AS orders
