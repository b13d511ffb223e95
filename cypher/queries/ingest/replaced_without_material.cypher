// Work orders that replaced a part whose material was not known.
// for each: p
MATCH (w:WorkOrder)-[r:REPLACED]->(p:Part)
WHERE r.material IS NULL AND w.wg_key IS NOT NULL AND p.wg_key IS NOT NULL
RETURN w.wg_key AS owner, p.wg_key AS other
