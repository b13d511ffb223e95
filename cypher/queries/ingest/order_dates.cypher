// types: date TIMESTAMP, orders INT64
MATCH (w:WorkOrder) WHERE w.wg_key IS NOT NULL
RETURN w.date AS date, count(*) AS orders
