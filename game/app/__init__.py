"""The window, and the loop that runs scenes in it."""
