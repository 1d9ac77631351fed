"""The two games of score attack, and their cards."""
