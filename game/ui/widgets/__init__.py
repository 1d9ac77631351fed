"""The controls, and the panels and dialogs that hold them."""
