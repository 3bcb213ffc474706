"""Making things up on the spot: names, people, places and picks."""
