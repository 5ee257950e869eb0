"""What `walkthrough` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from rconformal._walkthrough.panels import Panel
from rconformal._walkthrough.rendering import as_html, as_text
from rconformal._walkthrough.steps import Step
from rconformal.r.graphics import Graphics, Style


@dataclass(frozen=True, eq=False, repr=False)
class Walkthrough:
    """A worked explanation. It prints as text, shows as HTML in a notebook, and plots."""

    title: str
    steps: Sequence[Step]
    closing: str
    panels: Sequence[Panel]

    def plot(self, **graphics: Unpack[Graphics]) -> None:
        """Draw the steps side by side with matplotlib.

        Parameters
        ----------
        **graphics
            ``main``, ``xlab``, ``ylab``, ``xlim`` and ``ylim``, which apply to every panel, and
            ``ax`` with axes for each of ``panels``.
        """
        style = Style.of(graphics)
        for draw, ax in zip(self.panels, style.panels(len(self.panels), abreast=True), strict=True):
            draw(ax, style)
            ax.spines[["top", "right"]].set_visible(False)

    def __repr__(self) -> str:
        return as_text(self.title, self.steps, self.closing)

    def _repr_html_(self) -> str:
        return as_html(self.title, self.steps, self.closing)
