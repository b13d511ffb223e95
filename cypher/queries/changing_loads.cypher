// types: changed TIMESTAMP, complete BOOL
MATCH (l:Load) WHERE l.wg_key IS NOT NULL AND l.wg_changed IS NOT NULL
RETURN l.id AS `load`, l.wg_changed AS changed, l.complete AS complete
