"""Clocks: something that draws nearer segment by segment, and happens when they are full."""
