// What is known of parts and materials. An attribute's relation is its kind.
// for each: h
MATCH (h:Product)-[:CONTAINS]->(t:Part) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Product' AS head_type, h.id AS head, 'CONTAINS' AS relation, 'Part' AS tail_type, t.id AS tail
UNION ALL
MATCH (h:Part)-[:CONTAINS]->(t:Part) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Part' AS head_type, h.id AS head, 'CONTAINS' AS relation, 'Part' AS tail_type, t.id AS tail
UNION ALL
MATCH (h:Part)-[:MADE_BY]->(t:Process) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Part' AS head_type, h.id AS head, 'MADE_BY' AS relation, 'Process' AS tail_type, t.id AS tail
UNION ALL
MATCH (h:Part)-[r:HAS]->(t:Attribute) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Part' AS head_type, h.id AS head, r.kind AS relation, 'Attribute' AS tail_type, t.id AS tail
UNION ALL
MATCH (h:Material)-[:SUITS]->(t:Process) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Material' AS head_type, h.id AS head, 'SUITS' AS relation, 'Process' AS tail_type, t.id AS tail
UNION ALL
MATCH (h:Material)-[r:HAS]->(t:Attribute) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Material' AS head_type, h.id AS head, r.kind AS relation, 'Attribute' AS tail_type, t.id AS tail
