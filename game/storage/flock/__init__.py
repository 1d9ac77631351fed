"""`.flock` saves: a whole run in one file."""
