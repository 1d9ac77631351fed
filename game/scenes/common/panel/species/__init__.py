"""The Species tab: the settings that apply to each species, and the species editor."""
