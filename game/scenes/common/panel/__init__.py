"""The side panel of the sandbox and the level editor, with a module for each page."""
