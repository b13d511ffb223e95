// types: date TIMESTAMP
MATCH (m:Machine)-[:HAD]->(w:WorkOrder)-[:FOUND]->(f:Failure)
WHERE w.wg_key IS NOT NULL AND w.corrective AND w.date >= $since AND w.date < $until
  AND NOT coalesce(f.ignore, false)
RETURN m.wg_key AS machine, w.date AS date, f.wg_key AS failure
