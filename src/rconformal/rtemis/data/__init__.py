"""The way in for data frames, and how data are told apart."""
