// types: parts INT64
MATCH (m:Material) WHERE m.wg_key IS NOT NULL
OPTIONAL MATCH (p:Part)-[:MADE_OF]->(m)
WITH m, count(p.wg_key) AS parts
RETURN m.id AS material, m.name AS name, m.family AS family, m.aliases AS aliases, m.source AS source, parts
