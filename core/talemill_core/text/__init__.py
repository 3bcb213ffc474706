"""A player's text and our replies: cleaning, dividing, quoting and styling. It knows no game."""
