"""The daemon that serves the game in IRC channels and Matrix rooms."""
