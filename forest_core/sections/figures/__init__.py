"""Plotly figures that several pages share. Each is a pure function of its results."""
