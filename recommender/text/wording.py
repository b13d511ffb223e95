def counted(count: int, noun: str) -> str:
    """`1 order`, `1,200 orders`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
