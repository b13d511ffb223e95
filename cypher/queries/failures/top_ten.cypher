// types: rank INT64, probability DOUBLE, wg_listed INT64, ignored BOOL
MATCH (m:Machine {wg_key: $machine})
OPTIONAL MATCH (m)-[r:LIKELY_FAILURE]->(f:Failure)
RETURN m.id AS machine, r.rank AS rank, f.id AS failure, r.probability AS probability, r.run AS run,
  coalesce(f.ignore, false) AS ignored, m.wg_run AS wg_run, m.wg_listed AS wg_listed
ORDER BY rank
