"""Backup, restore, unloading and exports."""
