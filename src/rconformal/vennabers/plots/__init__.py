"""The plots. Each draws with matplotlib and returns the table behind its picture."""
