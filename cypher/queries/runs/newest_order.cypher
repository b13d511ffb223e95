// The newest corrective order that a ranking would count.
// types: date TIMESTAMP
MATCH (w:WorkOrder) WHERE w.wg_key IS NOT NULL AND w.corrective AND w.date < $until
OPTIONAL MATCH (w)-[:FOUND]->(f:Failure)
WITH w, f WHERE NOT coalesce(f.ignore, false)
RETURN max(w.date) AS date
