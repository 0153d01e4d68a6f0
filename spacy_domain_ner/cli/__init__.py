"""The spacy-domain-ner command."""
