"""Threads: the goals and loose ends of the story."""
