"""Labelled text: formats, checks and augmentation."""
