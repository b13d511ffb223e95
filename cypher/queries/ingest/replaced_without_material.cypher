// Work orders that replaced a part whose material is known now, and was not before.
MATCH (w:WorkOrder)-[r:REPLACED]->(p:Part)-[:MADE_OF]->(:Material)
WHERE r.material IS NULL AND w.wg_key IS NOT NULL AND p.wg_key IS NOT NULL
RETURN DISTINCT w.wg_key AS wg_key
