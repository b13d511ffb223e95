// types: retired TIMESTAMP
MATCH (m:Machine {wg_key: $machine})
RETURN m.name AS name, m.retired AS retired, m.wg_run AS run
