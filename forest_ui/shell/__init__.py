"""The launcher, the server, the sidebar and the run loop."""
