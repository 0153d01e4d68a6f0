"""Training around `spacy train`: pretraining, distillation, export and packaging."""
