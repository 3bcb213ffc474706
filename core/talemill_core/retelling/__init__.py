"""Gossip's words: retelling a deed, and the patron who believes it."""
