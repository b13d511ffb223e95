// What corrective orders taught about each failure, with the date on which it first held.
// types: since TIMESTAMP
MATCH (h:Failure)<-[:FOUND]-(w:WorkOrder)-[r:FIXED_BY]->(t:Remedy)
WHERE w.corrective AND r.failure = h.wg_key
RETURN 'Failure' AS head_type, h.id AS head, 'FIXED_BY' AS relation, 'Remedy' AS tail_type, t.id AS tail,
  min(w.date) AS since
UNION ALL
MATCH (h:Failure)<-[:FOUND]-(w:WorkOrder)-[r:CAUSED_BY]->(t:Cause)
WHERE w.corrective AND r.failure = h.wg_key
RETURN 'Failure' AS head_type, h.id AS head, 'CAUSED_BY' AS relation, 'Cause' AS tail_type, t.id AS tail,
  min(w.date) AS since
UNION ALL
MATCH (h:Failure)<-[:FOUND]-(w:WorkOrder)-[:REPLACED]->(t:Part)
WHERE w.corrective AND w.wg_key IS NOT NULL
RETURN 'Failure' AS head_type, h.id AS head, 'REPLACED' AS relation, 'Part' AS tail_type, t.id AS tail,
  min(w.date) AS since
