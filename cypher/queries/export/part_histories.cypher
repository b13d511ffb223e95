// for each: p
MATCH (p:Part)-[:MADE_OF]->(m:Material) WHERE p.wg_key IS NOT NULL AND m.wg_key IS NOT NULL
RETURN p.id AS part, m.id AS material
