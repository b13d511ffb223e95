// types: started TIMESTAMP, complete BOOL, records INT64
MATCH (l:Load) WHERE l.wg_key IS NOT NULL
RETURN l.id AS `load`, l.started AS started, l.complete AS complete, l.sources AS sources, l.records AS records
ORDER BY started
