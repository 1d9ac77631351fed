"""Compiles, caches and runs the kernels: the inner loops that numba turns into machine code."""
