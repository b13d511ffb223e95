"""What stands beside a ranking: evidence, screening, substitutes. Needs pandas alone."""
