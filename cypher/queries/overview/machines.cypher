// types: retired TIMESTAMP
MATCH (m:Machine) WHERE m.wg_key IS NOT NULL
OPTIONAL MATCH (m)-[:PART_OF]->(p:Machine) WHERE p.wg_key IS NOT NULL
RETURN m.id AS machine, m.name AS name, p.id AS parent, m.retired AS retired
