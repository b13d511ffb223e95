UNWIND $parts AS key
MATCH (p:Part {wg_key: key})
MATCH (p)-[:MADE_OF]->(m:Material) WHERE m.wg_key IS NOT NULL
RETURN p.wg_key AS part, m.id AS material
