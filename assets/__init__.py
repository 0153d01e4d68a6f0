"""The corpora, shipped so that `spacy-domain-ner train --base` can rehearse what a base knows."""
