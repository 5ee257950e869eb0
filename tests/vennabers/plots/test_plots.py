import io
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from rconformal import _progress
from rconformal import vennabers as va

LEVELS = ["$5_a", r"_$\bad{$", "c"]
RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(RNG.dirichlet([1, 1, 1], 30), columns=LEVELS)
CLASSES = pd.Categorical(LEVELS * 10, LEVELS)
SCORES = TABLE["c"].to_numpy()
EVENTS = RNG.random(30) < SCORES
VALUES = SCORES + RNG.normal(size=30)
FOLD = [r"$\b$", "_2"] * 15

PLOTS = {
    "binary": va.venn_abers(EVENTS, SCORES).plot,
    "cross": va.cross_venn_abers(EVENTS, SCORES, FOLD).plot,
    "regression": va.venn_abers_regression(VALUES, SCORES).plot,
    "cross regression": va.cross_venn_abers_regression(VALUES, SCORES, FOLD).plot,
    "calibration": lambda **more: va.calibration_plot(EVENTS, SCORES, **more),
    "corp": lambda **more: va.corp_plot(EVENTS, SCORES, replicates=20, **more),
    "decomposition": lambda **more: va.corp_decomposition_plot(CLASSES, TABLE, **more),
    "residuals": lambda **more: va.regression_plot(VALUES, SCORES, **more),
}


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_draws_on_the_given_axes_with_r_s_options_as_typed(name):
    ax, settings = Figure().subplots(), plt.rcParams.copy()
    texts = {"main": r"$\main{$", "xlab": r"$\x{$", "ylab": r"$\y{$"}
    PLOTS[name](ax=ax, xlim=(0.9, 0.1), ylim=[0, 2], **texts)
    ax.figure.draw_without_rendering()
    assert [ax.get_title(), ax.get_xlabel(), ax.get_ylabel()] == list(texts.values())
    assert (ax.get_xlim(), ax.get_ylim()) == ((0.9, 0.1), (0, 2))
    assert ax.has_data()
    assert not plt.get_fignums()
    assert plt.rcParams.copy() == settings


@pytest.mark.parametrize("name", PLOTS)
def test_an_unknown_option_is_refused_before_a_figure_opens(name):
    with pytest.raises(TypeError, match="no argument `lwd`"):
        PLOTS[name](lwd=2)
    assert not plt.get_fignums()


def test_each_row_of_maps_has_its_widths_below_it():
    va.plot(va.venn_abers(CLASSES, TABLE, method="ovr"), ["width", "map"])
    cells = {ax.get_subplotspec().num1: ax.get_title() for ax in plt.gcf().axes}
    assert cells == {
        **{cell: f"Calibration map: {name}" for cell, name in zip((0, 1, 4), LEVELS, strict=True)},
        **{cell: f"VA width: {name}" for cell, name in zip((2, 3, 6), LEVELS, strict=True)},
    }


def test_legends_keep_odd_labels():
    ax = Figure().subplots()
    PLOTS["decomposition"](ax=ax)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == LEVELS


@pytest.mark.parametrize(
    ("name", "point"), [("binary", "probability"), ("regression", "prediction")]
)
def test_the_drawn_steps_are_the_predictions(name, point):
    ax = Figure().subplots()
    table = PLOTS[name](ax=ax)
    scores = np.union1d(table["score"], table["score"].rolling(2).mean().dropna())
    expected = PLOTS[name].__self__.predict(scores)
    for line, column in zip(ax.lines[-3:], ("lower", "upper", point), strict=True):
        x, y = line.get_data()
        assert line.get_drawstyle() == "steps-post"
        np.testing.assert_array_equal(y[np.searchsorted(x, scores, "right") - 1], expected[column])


@pytest.mark.parametrize("size", [1.7e308, 1e-320, 0])
def test_the_ends_of_the_range_of_doubles_can_be_drawn(size):
    values = np.array([-1, -0.5, 0.5, 1]) * size
    axes = Figure().subplots(4)
    va.plot(va.venn_abers_regression(values, values), ["map", "width"], ax=axes[:2])
    va.regression_plot(values, -values, ["observed", "residual"], ax=axes[2:])
    axes[0].figure.draw_without_rendering()
    low, high = axes[2].get_ylim()
    assert all(low < y < high for y in axes[2].lines[0].get_ydata())


def test_the_decomposition_adds_up_to_the_brier_score():
    table = PLOTS["decomposition"]()
    np.testing.assert_allclose(table.eval("mcb - dsc + unc"), table["brier"], rtol=1e-14)
    assert table["brier"].sum() == pytest.approx(va.brier_score(CLASSES, TABLE), rel=1e-14)


def test_a_long_band_shows_progress_on_a_terminal(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(_progress, "QUIET_SECONDS", 0)
    va.corp_plot(CLASSES, TABLE, replicates=20)
    assert "Replicates" in terminal.getvalue()
    assert "/60" in terminal.getvalue()


def test_the_corp_table_takes_no_row_labels_from_the_input():
    named = TABLE.set_axis([f"case {row}" for row in range(30)])
    table = va.corp_plot(CLASSES, named, band="none")
    assert table.index.tolist() == list(range(90))
