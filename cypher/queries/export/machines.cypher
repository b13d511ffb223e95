// types: retired TIMESTAMP
// for each: m
MATCH (m:Machine) WHERE m.wg_key IS NOT NULL
RETURN m.id AS machine, m.name AS name, m.retired AS retired
