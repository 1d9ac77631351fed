"""What everything else stands on: errors, units, settings, arithmetic, chance and serialising."""
