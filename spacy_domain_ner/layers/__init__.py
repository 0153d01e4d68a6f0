"""Thinc layers and the registered architectures."""
