// How many parts lack a whole list of this run.
// types: parts INT64
MATCH (p:Part) WHERE p.wg_key IS NOT NULL
OPTIONAL MATCH (p)-[r:SUGGESTED_MATERIAL]->(:Material)
WITH p, count(r.run) AS found
WHERE coalesce(p.wg_run, '') <> $run OR p.wg_listed <> found
RETURN count(*) AS parts
