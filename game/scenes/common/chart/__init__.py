"""The chart of a run: `measures.py` says what can be measured, `recording.py` records it, and `view.py` draws it."""
