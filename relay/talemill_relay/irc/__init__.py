"""The IRC adapter."""
