"""What a world consists of: its state, species, boids, emitters and particles."""
