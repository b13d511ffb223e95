"""From the chances of the learned materials to a list that a designer can act on."""
