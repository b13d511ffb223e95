// types: ignored BOOL, derived BOOL
MATCH (f:Failure {wg_key: $failure})
RETURN f.name AS name, f.remedy AS standard_remedy, coalesce(f.ignore, false) AS ignored,
  f.wg_derived AS derived
