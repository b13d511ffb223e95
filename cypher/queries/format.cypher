// types: version INT64, restoring BOOL
MATCH (f:WrenchgraphFormat {wg_key: 'format'})
RETURN f.id AS id, f.version AS version, f.revision AS revision, f.restoring AS restoring
