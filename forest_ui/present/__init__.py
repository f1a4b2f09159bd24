"""Numbers, names, sentences, figures, diagrams and the report. Needs no Streamlit."""
