"""What the records say, with no model: the fleet, a machine, a failure, parts and the catalogue."""
