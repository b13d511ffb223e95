// types: rank INT64, probability DOUBLE, wg_listed INT64, derived BOOL, ignored BOOL, retired TIMESTAMP
// for each: m
MATCH (m:Machine) WHERE m.wg_key IS NOT NULL
OPTIONAL MATCH (m)-[r:LIKELY_FAILURE]->(f:Failure)
RETURN m.id AS machine, r.rank AS rank, f.id AS failure, r.probability AS probability, f.name AS name,
  f.wg_derived AS derived, r.run AS run, m.wg_run AS wg_run, m.wg_listed AS wg_listed,
  coalesce(f.ignore, false) AS ignored, m.retired AS retired
