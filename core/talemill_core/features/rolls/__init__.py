"""Dice for the player's own game: rolls that know the character, targets and macros."""
