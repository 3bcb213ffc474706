"""Scenes, and the chaos that rises and falls between them."""
