MATCH (l:Load) WHERE l.wg_key IS NOT NULL AND NOT l.complete
RETURN l.id AS `load`, l.sources AS sources
