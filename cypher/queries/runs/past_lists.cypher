// types: as_of TIMESTAMP
MATCH (l:WrenchgraphLists) WHERE l.wg_key IS NOT NULL
RETURN l.as_of AS as_of, l.lists AS lists
ORDER BY as_of
