"""The pixel kernels: tuned loops that write straight into a picture."""
