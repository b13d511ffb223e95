// The orders that a file may name by another number.
// for each: w
MATCH (w:WorkOrder)
WHERE w.wg_key IS NOT NULL AND (w.wg_alias IS NOT NULL OR w.wg_key CONTAINS ' ~' OR w.wg_key STARTS WITH 'seen-')
RETURN w.wg_key AS wg_key, w.wg_alias AS wg_alias
