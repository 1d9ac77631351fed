"""How a world is changed between ticks: commands, and the placing and tuning that they do."""
