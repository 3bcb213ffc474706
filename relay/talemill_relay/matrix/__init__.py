"""The Matrix adapter.

Exactly once, in short: the homeserver is the queue. Each room keeps its own place in it, and one
file write both marks a message as done and stores the reply that is owed. After a crash only the
message in hand comes again. The campaign knows its id, so nothing is rolled; the homeserver knows
its reply's transaction id, so nothing is said twice.
"""
