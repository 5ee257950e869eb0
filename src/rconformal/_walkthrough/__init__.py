"""Worked explanations of conformal regions and Venn-Abers bounds, in the user's own numbers."""
