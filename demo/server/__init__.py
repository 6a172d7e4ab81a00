"""Serving the page: routes, limits, sign-in, uploads and queues."""
