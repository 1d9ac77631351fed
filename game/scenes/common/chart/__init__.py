"""The chart of a run: `measures.py` says what can be measured, `recording.py` records it, and `view.py` draws it."""

from game.scenes.common.chart.measures import OF_BOIDS as OF_BOIDS  # SHIM
from game.scenes.common.chart.view import Chart as Chart  # SHIM
