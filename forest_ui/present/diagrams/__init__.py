"""Trees as pictures. Only `widget` needs Streamlit."""

from forest_ui.present.diagrams.diagram import Diagram, draw_tree
from forest_ui.present.diagrams.forms import HALF, PAGE, PANEL, PATH, WIDE, Form

__all__ = ["HALF", "PAGE", "PANEL", "PATH", "WIDE", "Diagram", "Form", "draw_tree"]
