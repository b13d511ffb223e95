// types: downtime_hours DOUBLE, cost DOUBLE
MATCH (f:Failure)<-[:FOUND|GROUPED_AS]-(w:WorkOrder)
WHERE f.wg_key IN $failures AND w.corrective AND w.date < $as_of
RETURN f.id AS failure, avg(w.downtime_hours) AS downtime_hours, avg(w.cost) AS cost
