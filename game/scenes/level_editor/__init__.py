"""Making levels, and the list of those that a player has made or been given."""
