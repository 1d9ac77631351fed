"""Onslaught, a score attack with varied waves, upgrades between them, and followers that can be flung as darts."""
