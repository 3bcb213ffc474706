"""The Rumor Mill: deeds become reputation, and gossip twists them."""
