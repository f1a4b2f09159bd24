"""The Drivers page. `wording` and the figure modules need no Streamlit."""
