"""The two papers' models, AKGP and AKCISR, which speak of users, items and entities as the papers do."""
