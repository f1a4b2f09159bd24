"""What the pages share: state, widgets, figures, diagrams and the launcher."""
