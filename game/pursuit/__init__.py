"""The bug problem: a small float64 model of its own."""
