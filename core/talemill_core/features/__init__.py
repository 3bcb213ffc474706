"""The features. Each declares its commands, its events and how its state is shown."""
