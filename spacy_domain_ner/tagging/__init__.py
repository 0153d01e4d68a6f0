"""Text to windows, spans to tags, and decoding. NumPy only."""
