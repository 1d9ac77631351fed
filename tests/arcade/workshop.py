"""A small puzzle that hands out wires, paint and a tap, and has no-build zones and a relay for its goal."""

# Sand falls on a door, 1. Under it is a drain, 2, which feeds the goal's relay, 3. The door is shut while the relay 4
# is off, and that is open to the player. So is a wall that was drawn in two pieces, 5 and 6. The world is 2 by 1.
WORKSHOP = """
title = "Workshop"
about = "Get the sand into the drain."
[world]
edges = "field"
boids = 0
gravity = 1.0
width = 2.0
height = 1.0
[layers.grass]
[[paint]]
position = [0.9, 0.1]
radius = 0.04
[goal]
kind = "relay"
relay = 3
label = "Sand"
seconds = 4
by_parts = true
stars = [6, 4, 2]
[[no_build]]
position = [0.25, 0.7]
radius = 0.15
[[no_build]]
start = [0.7, 0.8]
end = [0.6, 0.4]
[[tools]]
kind = "wall"
length = 0.6
[[tools]]
kind = "clock"
shortest = 1
longest = 8
[[tools]]
kind = "wire"
count = 2
open = [1, 4, 6]
[[tools]]
kind = "paint"
count = 2
length = 0.5
[[tools]]
kind = "tap"
supply = 20
aimed = true
[[tools]]
kind = "portal"
[[tools]]
kind = "sensor"
most = 30
[[tools]]
kind = "relay"
delay = 3
[[hints]]
text = "The door opens while its relay is on."
[[hints]]
text = "A clock can turn that relay on."
[[emitters]]
id = 0
position = [0.25, 0.2]
speed = 0
lifetime = 3
radius = 0.005
[[walls]]
id = 1
start = [0.2, 0.4]
end = [0.3, 0.4]
inverted_wires = [4]
[[walls]]
id = 5
start = [0.8, 0.5]
end = [0.85, 0.5]
stroke = 1
[[walls]]
id = 6
start = [0.85, 0.5]
end = [0.9, 0.6]
stroke = 1
[[parts]]
id = 2
kind = "drain"
position = [0.25, 0.7]
at_least = 20
[[parts]]
id = 3
kind = "relay"
position = [0.4, 0.85]
wires = [2]
[[parts]]
id = 4
kind = "relay"
position = [0.1, 0.4]
"""
