// A failure that no load holds was derived from the orders' text, and is a result rather than a record.
// types: ignored BOOL
MATCH (f:Failure) WHERE f.wg_key IS NOT NULL AND f.wg_loads IS NOT NULL
RETURN f.id AS failure, f.name AS name, coalesce(f.ignore, false) AS ignored
