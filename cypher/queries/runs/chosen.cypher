// The runs that made a model live, newest first.
// types: started TIMESTAMP, as_of TIMESTAMP, sequence INT64
MATCH (r:Run) WHERE r.wg_key IS NOT NULL AND r.task = $task AND r.step <> 'score' AND r.outcome = 'ok'
RETURN r.id AS run, r.step AS step, r.model AS model, r.trained_by AS trained_by, r.started AS started,
  r.as_of AS as_of, r.message AS message, r.`sequence` AS `sequence`
ORDER BY `sequence` DESC
