"""What a play-by-post group needs beyond the game: players, turns, posts and secrets."""
