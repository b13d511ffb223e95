// The machines that share an attribute or a parent with this one, itself included.
MATCH (:Machine {wg_key: $machine})-[:HAS]->(a:Attribute)
MATCH (a)<-[:HAS]-(peer:Machine) WHERE peer.wg_key IS NOT NULL
RETURN a.kind AS kind, a.id AS value, peer.id AS machine
UNION ALL
MATCH (:Machine {wg_key: $machine})-[:PART_OF]->(parent:Machine)
MATCH (parent)<-[:PART_OF]-(peer:Machine) WHERE peer.wg_key IS NOT NULL
RETURN 'parent' AS kind, parent.id AS value, peer.id AS machine
