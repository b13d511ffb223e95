"""Other libraries' models. Each runs in a virtual environment of its own and prints JSON lines."""
