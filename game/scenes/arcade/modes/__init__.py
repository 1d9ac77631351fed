"""One module for each kind of game: a live challenge, a building puzzle, Classic and Onslaught."""
