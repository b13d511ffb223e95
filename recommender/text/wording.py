def counted(count: int, noun: str) -> str:
    """`1 order`, `1,200 orders`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
