"""Widgets that several pages use. Pages import them from `forest_ui.page`."""
