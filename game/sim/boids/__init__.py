"""How boids steer and move. Read `rules.py` first, then `steering.py`, and then `motion.py`."""
