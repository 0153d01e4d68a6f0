"""The configs, shipped so that `spacy-domain-ner train` works outside the checkout."""
