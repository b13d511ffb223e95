"""The rankers that a material model blends, and what they see of a part."""
