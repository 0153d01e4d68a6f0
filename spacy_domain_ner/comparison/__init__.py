"""Train the papers' models on one labelled set with one budget, and report them side by side."""
