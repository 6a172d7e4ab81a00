"""Attention maps as pictures: the scale, overlays (OpenCV) and figures (matplotlib)."""
