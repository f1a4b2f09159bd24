"""A module for each step. A part draws its controls and picture, and returns an `Outcome`."""
