"""Shows the lives of boids in either view: their births and deaths, and their ages and traits as colours."""
