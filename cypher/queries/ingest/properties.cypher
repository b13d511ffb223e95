MATCH (p:Property) WHERE p.wg_key IS NOT NULL
RETURN p.id AS property, p.unit AS unit
