// In SI. A range that is open at one end has a null there.
// types: low DOUBLE, high DOUBLE
// for each: h
MATCH (h:Part)-[r:HAS_VALUE]->(t:Property) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Part' AS head_type, h.id AS head, t.id AS property, t.unit AS unit, r.low AS low, r.high AS high
UNION ALL
MATCH (h:Material)-[r:HAS_VALUE]->(t:Property) WHERE h.wg_key IS NOT NULL AND t.wg_key IS NOT NULL
RETURN 'Material' AS head_type, h.id AS head, t.id AS property, t.unit AS unit, r.low AS low, r.high AS high
