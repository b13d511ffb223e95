// types: as_of TIMESTAMP
MATCH (r:Run {wg_key: $run})
RETURN r.model AS model, r.trained_by AS trained_by, r.as_of AS as_of, r.details AS details
