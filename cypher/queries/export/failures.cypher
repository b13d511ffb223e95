// A derived failure is one that no load named: it comes from grouping the orders' text.
// types: ignored BOOL, derived BOOL
MATCH (f:Failure) WHERE f.wg_key IS NOT NULL
RETURN f.id AS failure, f.name AS name, coalesce(f.ignore, false) AS ignored, f.wg_loads IS NULL AS derived
