"""Panels, dialogs and the key map: what turns input into commands."""
