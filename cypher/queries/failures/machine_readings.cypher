// types: date TIMESTAMP, mean DOUBLE
MATCH (m:Machine {wg_key: $machine})-[:MEASURED]->(r:Reading) WHERE r.date < $as_of
RETURN m.id AS machine, r.signal AS signal, r.date AS date, r.mean AS mean
