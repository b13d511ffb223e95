// types: derived BOOL
MATCH (f:Failure) WHERE f.wg_key IN $failures
RETURN f.id AS failure, f.name AS name, f.remedy AS standard_remedy, f.wg_derived AS derived
