// for each: w
MATCH (w:WorkOrder) WHERE w.wg_key IS NOT NULL AND w.date >= $earliest AND w.date <= $latest
RETURN w.wg_key AS wg_key
