"""Flockyard: an arcade sandbox about things that chase, flock and fly."""
