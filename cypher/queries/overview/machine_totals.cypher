// An order counts once, however many failures it found. The stores differ on the sum of nothing.
// types: failures INT64, downtime_hours DOUBLE, cost DOUBLE, timed INT64, costed INT64
// types: first_failure TIMESTAMP, last_failure TIMESTAMP
MATCH (m:Machine)-[:HAD]->(w:WorkOrder)
WHERE m.wg_key IS NOT NULL AND w.wg_key IS NOT NULL AND w.corrective AND w.date < $before
OPTIONAL MATCH (w)-[:FOUND]->(f:Failure)
WITH m, w, f WHERE NOT coalesce(f.ignore, false)
WITH DISTINCT m.id AS machine, w.wg_key AS key, w.date AS day, w.downtime_hours AS hours, w.cost AS money
RETURN machine, count(*) AS failures, sum(hours) AS downtime_hours, sum(money) AS cost,
  count(hours) AS timed, count(money) AS costed, min(day) AS first_failure, max(day) AS last_failure
