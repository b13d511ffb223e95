// Every part, and whether a parts list says anything about it.
// types: described BOOL, has_material BOOL
// for each: p
MATCH (p:Part) WHERE p.wg_key IS NOT NULL
RETURN p.id AS part,
       p.name IS NOT NULL OR p.requires IS NOT NULL OR EXISTS { MATCH (p)-[:MADE_OF]->(:Material) }
           OR EXISTS { MATCH (:Product)-[:CONTAINS]->(p) } OR EXISTS { MATCH (p)-[:HAS]->(:Attribute) } AS described,
       EXISTS { MATCH (p)-[:MADE_OF]->(:Material) } AS has_material
