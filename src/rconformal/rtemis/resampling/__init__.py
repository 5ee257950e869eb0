"""Resamplers: their settings, their draws and the result."""
