"""Writes the page that needs no server. static/browser/ holds the scripts that then answer it."""

import os

# Before torch is imported. Its exporter would warn of every LSTM.
os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")
