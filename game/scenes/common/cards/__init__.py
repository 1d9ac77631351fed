"""The grid of picture cards that Presets, the Library and Challenges all show.

`card.py` is one card, `layouts.py` places the cards, and `grid.py` turns the pages and fills in the pictures.
"""
