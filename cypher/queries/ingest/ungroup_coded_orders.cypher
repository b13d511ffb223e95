// An order that now has a failure code no longer needs the one derived from its text.
// types: ungrouped INT64
MATCH (w:WorkOrder)-[g:GROUPED_AS]->(:Failure)
WHERE w.wg_key IS NOT NULL AND EXISTS { MATCH (w)-[:FOUND]->(:Failure) }
DELETE g
RETURN count(*) AS ungrouped
