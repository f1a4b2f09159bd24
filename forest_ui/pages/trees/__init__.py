"""The Trees page: one tree in depth, and all of them at a glance."""
