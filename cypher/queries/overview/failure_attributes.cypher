MATCH (:Failure {wg_key: $failure})-[:HAS]->(a:Attribute) WHERE a.wg_key IS NOT NULL
RETURN a.kind AS kind, a.id AS value
ORDER BY kind, value
