import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from rconformal import r, walkthrough
from rconformal import rtemis as rt
from rconformal import vennabers as va
from tests.rtemis.samples import fitted, labels, numbers

ODD = tuple(f"<i>$5_{number}$ and a long label\n{number}" for number in range(50))
NEW = rt.features(numbers(500, 5))
FOLDS = {"outer_resampling_config": rt.setup_KFold(20, seed=1)}


def conformal(dat, learner=None, calibration=None, **arguments):
    return rt.conformalize(fitted(dat, learner, **arguments), calibration, verbosity=0), NEW


def classes(method, folds):
    p = pd.DataFrame(np.random.default_rng(0).dirichlet(np.ones(50), 2000), columns=ODD)
    truth = pd.Categorical.from_codes(np.arange(2000) % 50, ODD)
    if not folds:
        return va.venn_abers(truth, p, method=method), p
    fit = va.cross_venn_abers(truth, p, np.repeat(ODD[:20], 100), method=method)
    return fit, dict.fromkeys(ODD[:20], p)


def regression():
    dat, fold = numbers(2000), np.tile(ODD, 40)
    new = pd.DataFrame(np.zeros((9, 50)), columns=ODD)
    return va.cross_venn_abers_regression(dat["y"], dat["a"], fold), new


LARGE = {
    "intervals": lambda: conformal(numbers(50), None, numbers(2000, 1)),
    "cv+": lambda: conformal(numbers(2000), **FOLDS),
    "sets": lambda: conformal(labels(2000, 0, ODD), GaussianNB(), labels(2000, 1, ODD)),
    "cross-conformal": lambda: conformal(labels(2000, 0, ODD), GaussianNB(), **FOLDS),
    "pairs": lambda: classes("ovo", folds=False),
    "cross-classes": lambda: classes("ovr", folds=True),
    "cross-regression": regression,
}


@pytest.mark.parametrize("name", LARGE)
def test_a_large_case_fits_a_screen_and_its_labels_stay_text(name):
    explained = pickle.loads(pickle.dumps(walkthrough(*LARGE[name](), row=8)))
    lines, html = str(explained).splitlines(), explained._repr_html_()
    assert len(lines) <= 52
    assert max(map(len, lines)) <= 120
    assert "<i>$" not in html
    assert ("&lt;i&gt;$" in html) == (name not in ("intervals", "cv+"))
    r.plot(explained)
    plt.gcf().canvas.draw()
    assert len(plt.gcf().axes) == len(explained.panels)
    texts = [text for text in plt.gcf().findobj(plt.Text) if "$" in text.get_text()]
    assert not any(text.get_parse_math() for text in texts)


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e20, 1e307])
def test_labels_of_any_size_print_and_plot(scale):
    calibrator = va.venn_abers_regression(scale * np.array([-4, -2, 1, 3, 4]), range(5))
    explained = walkthrough(calibrator, [2.5])
    # The new -4 is pooled with the 1 before it.
    assert float(explained.steps[1].working[0].split()[-1]) / scale == pytest.approx(-1.5, 1e-3)
    assert "inf" not in str(explained)
    explained.plot()
    plt.gcf().canvas.draw()


def test_the_plot_takes_the_callers_axes():
    figure, axes = plt.subplots(2)
    walkthrough(va.venn_abers([0, 1], [0.2, 0.8]), [0.5]).plot(ax=axes, xlab="Risk")
    assert [ax.get_title() for ax in axes] == ["New label 0: lower = 0", "New label 1: upper = 1"]
    assert (axes[1].get_xlabel(), plt.get_fignums()) == ("Risk", [figure.number])


@pytest.mark.parametrize(
    ("newdata", "options", "message"),
    [
        ([], {}, "no rows"),
        ([0.5, 2], {}, "probabilities from 0 to 1"),
        ([0.5], {"row": 1}, "from 0 to 0; got 1"),
        ([0.5], {"row": -1}, "`row` must be"),
        ([0.5], {"loss": "square"}, "`loss` must be one of"),
        ([0.5], {"offset": 0}, "`offset` does not apply"),
    ],
)
def test_bad_arguments_are_named(newdata, options, message):
    with pytest.raises(ValueError, match=message):
        walkthrough(va.venn_abers([0, 1], [0.2, 0.8]), newdata, **options)


def test_a_predictor_checks_new_rows_as_predict_does_and_a_region_is_refused():
    predictor, _ = conformal(numbers(50), None, numbers(20, 1))
    with pytest.raises(rt.RtemisDimError):
        walkthrough(predictor, NEW[["b", "a", "c"]])
    with pytest.raises(ValueError, match="`loss` does not apply"):
        walkthrough(predictor, NEW, loss="log")
    with pytest.raises(TypeError, match=r"got a PredictionInterval.*conformalize"):
        walkthrough(predictor.predict(NEW), NEW)
