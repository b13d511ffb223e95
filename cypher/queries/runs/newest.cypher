// types: started TIMESTAMP, as_of TIMESTAMP, seconds DOUBLE, sequence INT64
MATCH (r:Run) WHERE r.wg_key IS NOT NULL
RETURN r.id AS run, r.task AS task, r.step AS step, r.model AS model, r.trained_by AS trained_by,
  r.started AS started, r.as_of AS as_of, r.seconds AS seconds, r.outcome AS outcome, r.message AS message,
  r.details AS details, r.`sequence` AS `sequence`
ORDER BY `sequence` DESC LIMIT $most
