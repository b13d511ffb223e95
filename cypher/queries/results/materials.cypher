// types: rank INT64, score DOUBLE, wg_listed INT64
// for each: p
MATCH (p:Part) WHERE p.wg_key IS NOT NULL
OPTIONAL MATCH (p)-[r:SUGGESTED_MATERIAL]->(m:Material)
RETURN p.id AS part, r.rank AS rank, m.id AS material, r.score AS score, r.run AS run,
  p.wg_run AS wg_run, p.wg_listed AS wg_listed
