// An event is a corrective order that has no code, or one that is not ignored.
// types: retired TIMESTAMP, described BOOL, events INT64, last TIMESTAMP
MATCH (m:Machine) WHERE m.wg_key IS NOT NULL
OPTIONAL MATCH (m)-[:HAD]->(w:WorkOrder)
OPTIONAL MATCH (w)-[:FOUND]->(f:Failure)
WITH m,
     count(DISTINCT CASE WHEN w.corrective AND NOT coalesce(f.ignore, false) THEN w.wg_key END) AS events,
     max(CASE WHEN w.date <= $now THEN w.date END) AS newest
RETURN m.id AS machine, m.retired AS retired, events, newest AS last,
       coalesce(m.wg_described, false) OR EXISTS { MATCH (m)<-[:PART_OF]-(:Machine) } AS described
