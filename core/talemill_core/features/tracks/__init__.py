"""Tracks: named numbers, such as hit points or supply, for a character or the party."""
