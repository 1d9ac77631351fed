"""The games that are played in a world: challenges, score attack, and the bots that test them."""
