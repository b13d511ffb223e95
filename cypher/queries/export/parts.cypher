// for each: p
MATCH (p:Part) WHERE p.wg_key IS NOT NULL
RETURN p.id AS part, p.name AS name, p.wg_requirements AS requirements
