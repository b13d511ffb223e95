// for each: w
MATCH (w:WorkOrder)-[:GROUPED_AS]->(f:Failure) WHERE w.wg_key IS NOT NULL
RETURN w.wg_key AS owner, f.wg_key AS other
