"""Real time becomes whole ticks."""

import pytest

from game.app.timestep import Timestep


class Machine:
    """A clock that only ticks move, each by `cost` seconds."""

    def __init__(self, cost):
        self.cost, self.time, self.ticks = cost, 0.0, 0
        self.timestep = Timestep(clock=lambda: self.time)

    def tick(self):
        self.time += self.cost
        self.ticks += 1
        return True

    def frame(self, seconds, speed=1):
        before = self.ticks
        self.timestep.run(seconds, speed, self.tick)
        return self.ticks - before


@pytest.mark.parametrize("speed", [0.25, 1, 8])
@pytest.mark.parametrize("rate", [30, 60, 144])
def test_the_ticks_and_the_drawn_instant_follow_real_time_at_any_frame_rate(rate, speed):
    machine = Machine(cost=0)
    for frame in range(1, 10 * rate + 1):
        machine.frame(1 / rate, speed)
        assert 0 <= machine.timestep.blend < 1
        assert machine.ticks - 1 + machine.timestep.blend == pytest.approx(frame / rate * 60 * speed, abs=1e-4)
    assert machine.ticks == 600 * speed
    assert not machine.timestep.overloaded


@pytest.mark.parametrize("cost", [0.003, 0.017, 0.039, 0.5])
def test_overload_slows_down_evenly_says_so_and_leaves_no_backlog(cost):
    machine, seconds, counts = Machine(cost), 1 / 60, []
    for _ in range(100):
        counts.append(machine.frame(seconds, speed=8))
        seconds = counts[-1] * cost + 0.005
        assert seconds < max(0.1, cost + 0.006)
    assert len(set(counts[5:])) == 1
    assert machine.timestep.overloaded
    machine.cost = 0
    assert [machine.frame(1 / 60) for _ in range(180)] == [1] * 180
    assert not machine.timestep.overloaded


def test_one_long_stall_is_neither_made_up_for_nor_called_overload():
    machine = Machine(cost=0)
    assert machine.frame(30) <= 15
    assert not machine.timestep.overloaded
