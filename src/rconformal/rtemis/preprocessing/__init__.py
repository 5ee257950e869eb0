"""Preprocessing that is learned on training rows and replayed on new ones."""
