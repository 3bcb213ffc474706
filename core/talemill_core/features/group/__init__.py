"""What a play-by-post group needs beyond the game: seats, turns, secrets and catching up."""
