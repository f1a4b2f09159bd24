"""Widgets that several pages use. The commonest are also in `forest_ui.page`."""
