// types: orders INT64, described INT64, routine INT64
MATCH (w:WorkOrder) WHERE w.corrective AND w.wg_key IS NOT NULL AND NOT EXISTS { MATCH (w)-[:FOUND]->(:Failure) }
RETURN count(*) AS orders, count(w.description) AS described,
       count(CASE WHEN w.description =~ $routine THEN 1 END) AS routine
