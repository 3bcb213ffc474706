"""What each place says of the party, and how word travels between places."""
