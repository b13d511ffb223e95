// One row for each failure of each of a machine's corrective orders, newest first.
// types: date TIMESTAMP, downtime_hours DOUBLE, cost DOUBLE
MATCH (m:Machine {wg_key: $machine})-[:HAD]->(w:WorkOrder) WHERE w.corrective AND w.date < $as_of
OPTIONAL MATCH (w)-[:FOUND|GROUPED_AS]->(f:Failure)
WITH w, f WHERE NOT coalesce(f.ignore, false)
RETURN w.id AS work_order, w.date AS date, f.id AS failure, w.description AS description,
  w.downtime_hours AS downtime_hours, w.cost AS cost
ORDER BY date DESC, work_order DESC, failure
