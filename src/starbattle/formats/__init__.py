"""Text in, text out. `docs/formats.md` describes each format."""
