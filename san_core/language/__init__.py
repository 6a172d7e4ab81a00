"""The product in other languages."""
