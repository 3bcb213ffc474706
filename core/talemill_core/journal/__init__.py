"""The record of play, and the ways to read it and take it back."""
