"""Parts of the two score attack games: the score tables, the lives counter, and Onslaught's cards and effects."""
