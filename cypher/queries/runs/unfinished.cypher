MATCH (r:Run) WHERE r.wg_key IS NOT NULL AND r.outcome = 'running'
RETURN r.wg_key AS wg_key
