"""The camera: it orbits the box or chases a plane, and glides from one to the other."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.terrarium.projection import Projection, axes_of
from game.render.terrarium.terrain import floor_level
from game.sim.base.space import Space
from game.sim.model.state import State

Vector = NDArray[np.float64]  # (3,)

HOME_YAW, HOME_PITCH = math.radians(-62), math.radians(19)
LOWEST_PITCH, HIGHEST_PITCH = 0.02, 1.5
TURN_PER_PIXEL = 0.006
ZOOM_PER_NOTCH = 0.85
ORBIT_ZOOMS, CHASE_ZOOMS = (0.06, 1.6), (0.4, 6.0)
ORBIT_FOCAL, CHASE_FOCAL = 1.9, 0.9  # in heights of the view; the wider angle makes a chase feel fast
CHASE_DISTANCE = 0.2
CHASE_PITCH = 0.3
WIDEST_SWING = 0.9  # radians; the camera swings no faster after a sharper turn than this, such as a loop
EYE_CLEARANCE = 0.025  # world units that the eye keeps from the ground and from rocks
ORBIT_GLIDE, CHASE_GLIDE, CALM_GLIDE = 14.0, 4.0, 2.0  # how fast a gap closes, per second


class ChaseTarget(NamedTuple):
    """The plane being chased."""

    id: int
    position: Vector
    direction: Vector
    size: float  # of its species; the camera stays farther behind a larger plane


class OrbitCamera:
    """Dragging and zooming change the wanted pose, and `glide` moves the present pose toward it."""

    def __init__(self) -> None:
        # Yaw, pitch, log of the distance, focal length, and the lag: how far the focus is from its goal in x, y and z.
        self._pose: Vector | None = None
        self._chased: int | None = None
        self._focus: Vector = np.zeros(3)
        self._shift: Vector = np.zeros(3)
        self.home()

    def home(self) -> None:
        self._orbit = np.array([HOME_YAW, HOME_PITCH, 1.0])  # yaw, pitch, zoom
        self._chase = np.array([0.0, CHASE_PITCH, 1.0])  # the same, from behind the plane
        self._shift_to(np.zeros(3))

    @property
    def orbit(self) -> tuple[float, ...]:
        """The orbit that is wanted: its yaw, pitch and zoom, and its middle's shift in x, y and z."""
        return *self._orbit.tolist(), *self._shift.tolist()

    def jump_to(self, orbit: tuple[float, ...], space: Space) -> None:
        """Take up the nearest orbit that gestures could reach, without gliding there."""
        yaw, pitch, zoom, *shift = orbit
        self._orbit = np.array([yaw, np.clip(pitch, LOWEST_PITCH, HIGHEST_PITCH), np.clip(zoom, *ORBIT_ZOOMS)])
        self._pose = None
        self._shift = np.clip(shift, -_middle(space), space.size - _middle(space))

    def _shift_to(self, shift: Vector) -> None:
        """Orbit a point this far from the middle of the box.

        The change is added to the lag, so the picture does not jump.
        """
        if self._pose is not None and self._chased is None:
            self._pose[4:] += self._shift - shift
        self._shift = shift

    def turn(self, right: float, down: float) -> None:
        """Swing round by a drag of so many pixels."""
        wanted, lowest = (self._orbit, LOWEST_PITCH) if self._chased is None else (self._chase, -0.6)
        wanted[0] += right * TURN_PER_PIXEL
        wanted[1] = np.clip(wanted[1] + down * TURN_PER_PIXEL, lowest, HIGHEST_PITCH)

    def zoom(self, notches: float, toward: Vector, space: Space) -> None:
        """Close in on a point. Backing out leads to the middle of the box again."""
        wanted, limits = (self._orbit, ORBIT_ZOOMS) if self._chased is None else (self._chase, CHASE_ZOOMS)
        before = wanted[2]
        after = wanted[2] = np.clip(before * ZOOM_PER_NOTCH ** np.clip(notches, -50, 50), *limits)
        if self._chased is not None:
            return
        if after >= 1:
            self._shift_to(np.zeros(3))
        elif after > before:
            self._shift_to(self._shift * (1 - after) / (1 - before))
        else:
            self._shift_to(self._shift + (toward - _middle(space) - self._shift) * (1 - after / min(before, 1)))

    def glide(
        self, seconds: float, space: Space, size: tuple[int, int], target: ChaseTarget | None, calm: bool
    ) -> None:
        pose, wanted = self._poses(space, size, target)
        gap = wanted - pose
        gap[0] = math.remainder(gap[0], math.tau)
        if target is not None:
            gap[0] = np.clip(gap[0], -WIDEST_SWING, WIDEST_SWING)
        returning = abs(gap[3]) > 0.02  # from a chase, which is too far to go as fast as after a drag
        rate = ORBIT_GLIDE if target is None and not returning else CALM_GLIDE if calm else CHASE_GLIDE
        pose += gap * -math.expm1(-rate * seconds)

    def snap(self, space: Space, size: tuple[int, int], target: ChaseTarget | None) -> None:
        """Move to the wanted pose at once."""
        self._pose = self._poses(space, size, target)[1]

    def _poses(self, space: Space, size: tuple[int, int], target: ChaseTarget | None) -> tuple[Vector, Vector]:
        """The present pose and the wanted one. A change of target is added to the lag, so the picture does not jump."""
        if target is None:
            yaw, pitch, zoom = self._orbit
            anchor = _middle(space) + self._shift
            chased = None
            distance = zoom * _distance_to_fit(space, size, pitch)
            focal = ORBIT_FOCAL
        else:
            x, y, climb = target.direction
            yaw, pitch = self._chase[0] + math.atan2(y, x), min(self._chase[1] - 0.5 * climb, HIGHEST_PITCH)
            anchor = target.position + np.array([0, 0, 0.1 * CHASE_DISTANCE * target.size])
            chased = target.id
            distance = self._chase[2] * CHASE_DISTANCE * target.size
            focal = CHASE_FOCAL
        wanted = np.array([yaw, pitch, math.log(distance), focal, 0, 0, 0])
        if self._pose is None:
            self._pose = wanted.copy()
        elif chased != self._chased:
            self._pose[4:] = self._focus - anchor
            self._chase[0] = 0
        self._chased = chased
        self._focus = anchor + self._pose[4:]
        return self._pose, wanted

    def projection(self, state: State, size: tuple[int, int], target: ChaseTarget | None) -> Projection:
        """The camera's projection now. The eye is moved out of anything solid, and looks at the focus from there."""
        yaw, pitch, log_distance, focal = self._poses(state.space, size, target)[0][:4]
        eye = _in_the_open(self._focus - axes_of(yaw, pitch)[2] * math.exp(log_distance), state)
        x, y, z = self._focus - eye
        return Projection(
            (eye[0], eye[1], eye[2]), math.atan2(y, x), math.atan2(-z, math.hypot(x, y)), focal * size[1], size
        )

    @property
    def focus(self) -> Vector:
        """The point in the middle of the picture."""
        return self._focus


def _middle(space: Space) -> Vector:
    return np.multiply(space.size, (0.5, 0.5, 0.24))


def _distance_to_fit(space: Space, size: tuple[int, int], pitch: float) -> float:
    """The distance from which the whole box is in view at any yaw, so that it keeps its size as the camera turns."""
    radius = math.hypot(*space.size[:2]) / 2
    middle = float(_middle(space)[2])
    level = math.cos(pitch)
    dip = math.sin(pitch)
    reach = 2 * ORBIT_FOCAL * 1.02
    heights = (floor_level(space) - middle, space.size[2] - middle)
    upright = max(reach * abs(y * dip + z * level) - (y * level - z * dip) for y in (-radius, radius) for z in heights)
    return max(upright, radius * math.hypot(reach * size[1] / size[0], level) + heights[1] * dip)


def _in_the_open(eye: Vector, state: State) -> Vector:
    """Move the eye out of any rock, and then above the ground, which is taken to go on beyond the box."""
    if (np.abs(eye / state.size - 0.5) < 0.6).all():
        for obstacle in state.obstacles:
            gap, outward = obstacle.signed_distance(tuple(eye - obstacle.position))
            eye = eye + np.array(outward) * max(EYE_CLEARANCE - gap, 0)
    x, y, _ = np.clip(eye, 0, state.size).tolist()
    return np.array([eye[0], eye[1], max(eye[2], state.space.ground_height(x, y) + EYE_CLEARANCE)])
