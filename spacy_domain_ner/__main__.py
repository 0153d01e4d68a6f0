"""`python -m spacy_domain_ner`, for installs whose scripts are not on the PATH."""

from .cli.main import app

if __name__ == "__main__":
    app()
