"""Compiles, caches and runs the kernels."""
