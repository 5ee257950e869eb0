"""The examples on R's help page for `cross_venn_abers`, and all that they print.

In help_page.txt the tokens are those of the help page, and the spacing is that of R's `print`.
"""

from pathlib import Path

import pandas as pd

from rconformal import r
from rconformal.vennabers import brier_score, calibration_plot, cross_venn_abers, log_loss, predict

CLASSES = ["cat", "dog", "bird"]


def binary_example():
    truth = [False, True, False, True, False, True]
    fit = cross_venn_abers(truth, [0.1, 0.8, 0.2, 0.9, 0.3, 0.7], list("AABBCC"))
    yield fit
    result = predict(fit, pd.DataFrame({"A": [0.2, 0.8], "B": [0.3, 0.7], "C": [0.1, 0.9]}))
    yield result
    yield brier_score([False, True], result["probability"])
    yield log_loss([False, True], result["probability"])


def class_frame(*rows):
    return pd.DataFrame(rows, columns=CLASSES)


def multiclass_example():
    truth = pd.Categorical(["cat", "dog", "cat", "bird", "dog", "bird"], CLASSES)
    p = class_frame(
        *[(0.7, 0.2, 0.1), (0.2, 0.6, 0.2), (0.5, 0.3, 0.2)],
        *[(0.1, 0.2, 0.7), (0.3, 0.5, 0.2), (0.2, 0.3, 0.5)],
    )
    new = {
        "B": class_frame((0.6, 0.3, 0.1), (0.1, 0.4, 0.5), (0.1, 0.8, 0.1)),
        "A": class_frame((0.5, 0.4, 0.1), (0.2, 0.2, 0.6), (0.2, 0.7, 0.1)),
    }
    assessment = pd.Categorical(["cat", "bird", "dog"], CLASSES)
    for method in ("ovo", "ovr"):
        fit = cross_venn_abers(truth, p, list("AABBBB"), method=method, precision=2)
        yield fit
        for loss in ("log", "brier"):
            out = predict(fit, new, loss=loss)
            yield predict(fit, new, loss=loss, type="details")
            yield predict(fit, new, loss=loss, type="class")
            yield pd.Series(
                {"brier": brier_score(assessment, out), "log": log_loss(assessment, out)}
            )
            yield calibration_plot(assessment, out, bins=1)


def test_the_examples_print_what_the_help_page_shows(capsys):
    for value in (*binary_example(), *multiclass_example()):
        r.print(value)
    expected = Path(__file__).with_name("help_page.txt").read_text(encoding="utf-8")
    assert capsys.readouterr().out.splitlines() == expected.splitlines()
