"""What happens. Nothing here knows of pygame, files or the clock."""
