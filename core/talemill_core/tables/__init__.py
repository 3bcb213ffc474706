"""A player's own random tables: read from their files, checked and rolled."""
