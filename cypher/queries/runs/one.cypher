// types: as_of TIMESTAMP, started TIMESTAMP
MATCH (r:Run {wg_key: $run})
RETURN r.model AS model, r.trained_by AS trained_by, r.as_of AS as_of, r.started AS started, r.details AS details
