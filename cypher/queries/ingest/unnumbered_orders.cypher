// for each: w
MATCH (w:WorkOrder)
WHERE w.wg_key STARTS WITH 'wo-' AND size(w.wg_key) > 16 AND w.date >= $earliest AND w.date <= $latest
RETURN w.wg_key AS wg_key
