// A date may have several rows.
// types: date TIMESTAMP, orders INT64
// for each: w
MATCH (w:WorkOrder) WHERE w.wg_key IS NOT NULL
RETURN w.date AS date, count(*) AS orders
