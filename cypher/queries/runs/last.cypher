// A task's newest run among some steps and outcomes.
// types: started TIMESTAMP, sequence INT64
MATCH (r:Run) WHERE r.wg_key IS NOT NULL AND r.task = $task AND r.step IN $steps AND r.outcome IN $outcomes
RETURN r.id AS run, r.step AS step, r.outcome AS outcome, r.message AS message, r.started AS started,
  r.`sequence` AS `sequence`
ORDER BY `sequence` DESC LIMIT 1
