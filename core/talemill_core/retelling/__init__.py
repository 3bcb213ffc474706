"""Deeds, the lies told about them, and the patrons who believe the lies.

docs/retellings.md explains how it works. Nothing is imported here, because `gossipers`,
`setting` and `meanings` load at start-up and the rest only when a story is read or told.
"""
