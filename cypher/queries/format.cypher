// types: version INT64
MATCH (f:WrenchgraphFormat {wg_key: 'format'})
RETURN f.version AS version, f.revision AS revision
