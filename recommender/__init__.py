"""Tables in, rankings out. Nothing here sees a database."""
