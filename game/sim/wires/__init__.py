"""Wires: they carry on or off from one placed thing to another.

A wire starts at a *source*: a sensor, a drain, a clock, a button or a relay. It ends at any thing, which keeps the
source's id in its `wires` or its `inverted_wires`. A thing works while its wires are on, and always if it has none.

This is synchronous logic, as in a digital circuit with one clock. At the end of a tick, every source works out its
next output from the outputs of this tick, and then they all change together. So a signal passes one wire in each tick,
a loop simply oscillates, and the order of the things never matters.

- `signals.py`: what each source sends.
- `switching.py`: what that does to the things at the other ends.
"""
