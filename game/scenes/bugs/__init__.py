"""The bug problem's screen: `scene.py` handles input and drawing, `lab.py` is its state, `panel.py` its figures."""
