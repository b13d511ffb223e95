// types: started TIMESTAMP, sequence INT64
MATCH (r:Run) WHERE r.wg_key IS NOT NULL AND r.task = $task
RETURN r.wg_key AS run, r.step AS step, r.outcome AS outcome, r.started AS started, r.`sequence` AS `sequence`
ORDER BY `sequence` DESC
