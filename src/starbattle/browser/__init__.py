"""Playing in a browser: the notebook widget and the page share one board."""
