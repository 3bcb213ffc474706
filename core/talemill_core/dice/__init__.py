"""Dice notation: read, rolled and told."""
