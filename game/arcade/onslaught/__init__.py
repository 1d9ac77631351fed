"""The newer score attack: waves that differ, upgrades between them, and followers to fling."""
