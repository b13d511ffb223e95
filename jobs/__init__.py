"""All that writes: training and scoring, the registry, backups, and the scheduler."""
