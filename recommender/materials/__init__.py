"""Which material a plant would choose for a part, learned from its parts lists."""
