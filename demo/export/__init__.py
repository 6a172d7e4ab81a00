"""Writes the page that needs no server. static/browser/ holds the scripts that then answer it."""
