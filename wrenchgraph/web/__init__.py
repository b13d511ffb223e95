"""The web pages and the HTTP API. Both only read, and only through `Plant`."""
