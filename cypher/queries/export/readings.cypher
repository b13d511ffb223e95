// types: date TIMESTAMP, mean DOUBLE
// for each: r
MATCH (m:Machine)-[:MEASURED]->(r:Reading) WHERE r.wg_key IS NOT NULL
RETURN m.id AS machine, r.signal AS signal, r.date AS date, r.mean AS mean
