"""The Streamlit pages. They draw the log and append events; the agent runs elsewhere."""
