"""The Matrix adapter. docs/architecture.md has a map of it."""
