"""What every feature is built on: the game's state, events, commands and the journal."""
