"""Changing a world by hand: the workspace, its selection, snapping, the mouse tools and the pilot's controls."""
