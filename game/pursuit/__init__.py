"""The bug problem (cyclic pursuit): a small float64 model that is separate from the boid simulation."""
