import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from rconformal import rtemis as rt
from tests.rtemis.samples import fitted, labels, numbers

ODD = ("<script>alert(1)</script>", "$5_a $")


@pytest.fixture
def sets():
    model = fitted(labels(60, 0, ODD))
    return rt.conformal(model, rt.features(labels(30, 2)), labels(40, 1, ODD), verbosity=0)


def counted():
    entries = [text.get_text().partition(": ") for text in plt.gca().get_legend().get_texts()]
    return {name: int(count.replace(",", "")) for name, _, count in entries if count}


def marks(marker):
    (line,) = [line for line in plt.gca().lines if line.get_marker() == marker]
    return line.get_ydata()


def marked(label):
    drawn = len(marks("x" if label == "Missed" else "."))
    assert counted()[label] == drawn
    return drawn


def test_the_table_of_sets_agrees_with_the_mask(sets):
    table = sets.to_frame()
    expected = [[label for label, held in zip(ODD, row, strict=True) if held] for row in sets.mask]
    assert table["set"].tolist() == sets.sets == expected
    assert table["set_size"].tolist() == list(map(len, expected))
    assert table[f"prob_{ODD[1]}"].tolist() == sets["predicted_prob"][ODD[1]].tolist()


def test_labels_stay_text_in_html_and_in_the_plot(sets):
    assert "<script>" not in sets._repr_html_()
    assert "&lt;script&gt;" in sets._repr_html_()
    truth = labels(30, 2, ODD)["y"]
    rt.plot(sets, truth)
    plt.gcf().canvas.draw()
    ticks = plt.gca().get_yticklabels()
    assert [(tick.get_text(), tick.get_parse_math()) for tick in ticks] == [(x, False) for x in ODD]
    assert marked("Missed") == sum(y not in held for y, held in zip(truth, sets.sets, strict=True))


def test_the_plot_of_intervals_marks_the_misses_and_takes_r_s_parameters():
    new = numbers(50, 2)
    region = rt.conformal(
        fitted(numbers(40)), rt.features(new), numbers(20, 1), rt.setup_SplitConformal(0.4), 0
    )
    _, ax = plt.subplots()
    table = rt.plot(region, new["y"], main="Mine", ylim=(-9, 9), ax=ax)
    assert (ax.get_title(), ax.get_ylim()) == ("Mine", (-9, 9))
    assert marked("Missed") == (~new["y"].between(table["lower"], table["upper"])).sum() > 0


def test_an_unbounded_interval_covers_prints_and_plots():
    region = rt.conformal(
        fitted(numbers(40)), rt.features(numbers(2)), numbers(9, 1).assign(y=np.inf), verbosity=0
    )
    assert rt.conformal_metrics(region, [0, 1]).iloc[0].tolist() == [1, np.inf, np.inf, 2]
    assert str(region).endswith("mean width Inf")
    region.plot([0, 1])
    plt.gcf().canvas.draw()
    assert marked("Covered") == 2
    assert np.isfinite([marks("v"), marks("^")]).sum() == 4


def test_the_truth_is_read_by_position_and_a_string_is_one_label():
    model, calibration, new = fitted(labels(60)), labels(40, 1), labels(30, 2)
    region = rt.conformal(model, rt.features(new), calibration, verbosity=0)
    shuffled = pd.Series(new["y"].tolist(), index=range(30)[::-1])
    assert rt.conformal_metrics(region, shuffled).equals(rt.conformal_metrics(region, new["y"]))
    one = rt.conformal(model, rt.features(new[:1]), calibration, verbosity=0)
    assert rt.conformal_metrics(one, "yes")["coverage"][0] == ("yes" in one.sets[0])


def test_a_missing_truth_is_no_miss_and_an_unknown_label_gets_a_line(sets):
    truth = [held[0] if held else None for held in sets.sets]
    truth[:3] = [None, None, "other"]
    sets.plot(truth)
    unknown = truth.count(None)
    assert counted() == {"Covered": 29 - unknown, "Missed": 1, "Unknown": unknown}
    assert marks("x").tolist() == [2]
    assert plt.gca().get_yticklabels()[2].get_text() == "(not a class)"


def test_of_many_rows_a_spread_is_drawn_and_all_are_counted():
    new = numbers(100_000, 2)
    region = rt.conformal(fitted(numbers(40)), rt.features(new), numbers(20, 1), verbosity=0)
    table = region.plot(new["y"])
    assert counted()["Covered"] == new["y"].between(table["lower"], table["upper"]).sum()
    assert len(marks(".")) + len(marks("x")) == 250
    assert "250 of 100,000" in plt.gca().get_xlabel()
    shown = re.findall(r"<th>(\d+|\.\.\.)</th>", region._repr_html_())
    assert shown == [*"01234", "...", *map(str, range(99_995, 100_000))]


def test_long_labels_and_few_rows_are_named_within_the_figure():
    classes = ("W" * 80 + " left", "W" * 80 + " right")
    new = rt.features(numbers(3, 2)).set_axis(["$a$", "b", "c"])
    rt.conformal(fitted(labels(60, 0, classes)), new, labels(40, 1, classes), verbosity=0).plot()
    figure, ax = plt.gcf(), plt.gca()
    figure.canvas.draw()
    assert [tick.get_text()[-5:] for tick in ax.get_yticklabels()] == [" left", "right"]
    assert {tick.get_text() for tick in ax.get_xticklabels()} == set(new.index)
    assert min(tick.get_window_extent().x0 for tick in ax.get_yticklabels()) >= 0


def test_the_table_is_the_callers_own(sets):
    before, table = sets.probabilities.copy(), sets.to_frame()
    table.iloc[0, 2] = -1
    table["set"].iloc[0].append("other")
    assert (sets.probabilities == before).all()
    assert "other" not in sets.sets[0] + sets.to_frame()["set"].iloc[0]
