"""How boids steer and move."""
