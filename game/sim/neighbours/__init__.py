"""What each boid perceives: the pass over its neighbours, and its look ahead."""
