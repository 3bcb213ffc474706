"""Ways of looking at a game. They ask the features and the events, and name none of them."""
