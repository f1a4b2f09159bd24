"""The Quality page. `wording` and the figures need no running Streamlit."""
