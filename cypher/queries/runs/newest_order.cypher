// The newest corrective order that a ranking would count.
// types: date TIMESTAMP
MATCH (w:WorkOrder) WHERE w.wg_key IS NOT NULL AND w.corrective AND w.date < $until
  AND (NOT EXISTS { MATCH (w)-[:FOUND]->(f:Failure) WHERE f.ignore }
    OR EXISTS { MATCH (w)-[:FOUND]->(f:Failure) WHERE NOT coalesce(f.ignore, false) })
RETURN max(w.date) AS date
