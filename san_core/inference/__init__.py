"""Asking a trained model: `Model`, the `Result` of a question, and experiments on a run."""
