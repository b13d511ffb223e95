"""Why a failure is on a machine's list."""
