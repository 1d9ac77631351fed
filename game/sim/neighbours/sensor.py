"""SHIM"""

from game.sim.base.vec3 import column as column  # SHIM
from game.sim.neighbours.fast_formulas import Sensor as Sensor  # SHIM
from game.sim.neighbours.fast_formulas import SensorTable as SensorTable  # SHIM
from game.sim.neighbours.fast_formulas import sensor_of as sensor_of  # SHIM
