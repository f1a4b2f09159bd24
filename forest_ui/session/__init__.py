"""One user's state. Pages import from `forest_ui.page`."""
