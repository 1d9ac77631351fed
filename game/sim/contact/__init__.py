"""Where boids and particles touch things: solid surfaces, collisions, and the openings of drains and portals."""
