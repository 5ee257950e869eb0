"""A CSV that pandas misreads gives the clean file's regions, or a message that names the cause."""

import io

import pandas as pd
import pytest

from rconformal import rtemis as rt
from tests.rtemis.samples import answers, fitted, numbers

CLEAN = numbers(60).round(3)
CLEAN.insert(0, "smoker", ["yes", "no", "no"] * 20)
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, *ROWS = TEXT.splitlines()


def lines(*parts):
    return "\n".join(parts) + "\n"


def regions(text, convert="smoker", **options):
    dat = pd.read_csv(io.StringIO(text), **options)
    chosen = [
        name
        for name in dat
        if name == convert
        or (convert == "all text" and not pd.api.types.is_numeric_dtype(dat[name]))
    ]
    dat = dat.astype(dict.fromkeys(chosen, "category"))
    model = fitted(dat, outer_resampling_config=rt.setup_KFold(3, seed=1))
    return answers(rt.conformal(model, rt.features(dat), verbosity=0)).tolist()


@pytest.mark.parametrize("convert", ["smoker", "all text"])
@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\n\n"),
        lines(HEADER, *(row.replace(",", ", ") for row in ROWS)),
    ],
    ids=["crlf", "bom", "blank-lines", "spaces-before-numbers"],
)
def test_harmless_forms_give_the_clean_regions(text, convert):
    assert regions(text, convert) == regions(TEXT)


@pytest.mark.parametrize("convert", ["smoker", "all text"])
@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (CLEAN.to_csv(index=False, sep=";"), {}, "sep=';'"),
        (CLEAN.to_csv(index=False, sep="\t"), {}, r"sep='\\t'"),
        (CLEAN.to_csv(index=False, sep=";", decimal=","), {}, "sep=';'"),
        (CLEAN.to_csv(index=False, sep=";", decimal=","), {"sep": ";"}, "'[ay]'.*decimal="),
        (lines("Survey 2026,,,,", HEADER, *ROWS), {}, "skiprows"),
        (lines("Survey 2026", HEADER, *ROWS), {}, "skiprows"),
        (lines(HEADER, *ROWS, ",,,,"), {}, "'y' is missing.*empty"),
        (TEXT.replace("\n", ",\n"), {}, "Unnamed: 5.*empty column"),
        (CLEAN.to_csv(), {}, "Unnamed: 0.*index_col"),
        (lines(*ROWS), {}, "header=None"),
        (lines(HEADER, *ROWS, "no,?,1,1,1"), {}, r"'a'.*'\?'"),
        (lines(HEADER, *ROWS, "yes ,1,1,1,1"), {}, "'smoker'.*'yes '"),
        (lines(HEADER, *ROWS, "YES,1,1,1,1"), {}, "'smoker'.*'YES'"),
        (lines(HEADER, *ROWS, "No,1,1,1,1"), {}, "'smoker'.*'No'"),
        (lines(HEADER, *ROWS, "no.,1,1,1,1"), {}, r"'smoker'.*'no\.'"),
    ],
    ids=[
        *("semicolons", "tabs", "european", "decimal-commas", "title-row", "short-title-row"),
        *("empty-row", "trailing-commas", "row-labels", "no-header", "placeholder"),
        *("stray-space", "letter-case", "short-letter-case", "full-stop"),
    ],
)
def test_a_misread_training_file_is_explained(text, options, cause, convert):
    with pytest.raises(rt.RtemisError, match=cause):
        regions(text, convert, **options)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda new: new.rename(columns={"a": " A"}), "' A' differs from 'a' only in spaces"),
        (lambda new: new.assign(smoker="Yes"), "'smoker'.*'Yes' differs from 'yes'"),
        (lambda new: new.assign(b="1,5"), "'b'.*decimal="),
        (lambda new: new.assign(b=True), "'b'.*booleans"),
        (lambda new: new.assign(smoker=1), "'smoker'.*numbers"),
        (lambda new: new.iloc[0], r"iloc\[\[i\]\]"),
    ],
)
def test_misread_new_rows_are_explained(change, cause):
    model = fitted(CLEAN.astype({"smoker": "category"}))
    with pytest.raises(rt.RtemisError, match=cause):
        model.predict(change(rt.features(CLEAN)))


@pytest.mark.parametrize(
    "values",
    [
        ["AA"] * 40 + ["Aa"] * 18 + ["aa"] * 2,
        ["mM", "mm", "mm"] * 20,
        [*map(str, range(1, 19)), "X", "Y"] * 3,
        [f"{share}%" for share in range(5, 65, 5)] * 5,
    ],
    ids=["genotypes", "units", "chromosomes", "doses"],
)
def test_labels_that_only_look_untidy_stay_apart(values):
    model = fitted(CLEAN.assign(smoker=pd.Categorical(values)))
    assert len(model.model.coefficients) == 3 + len(set(values))


@pytest.mark.parametrize("spellings", [("male", "Male"), ("m", "m ")])
def test_two_common_spellings_of_a_word_are_refused(spellings):
    with pytest.raises(rt.RtemisDataError, match=r"'smoker'.*slip"):
        fitted(CLEAN.assign(smoker=pd.Categorical([*spellings, "other"] * 20)))


def test_a_slip_whose_rows_were_dropped_is_no_obstacle():
    dat = CLEAN.assign(smoker=pd.Categorical(CLEAN["smoker"], ["no", "yes", "Yes"]))
    assert list(fitted(dat).model.coefficients.index) == ["(Intercept)", "smokeryes", *"abc"]


def test_levels_with_one_text_are_refused():
    with pytest.raises(rt.RtemisDataError, match=r"'smoker'.*read alike"):
        fitted(CLEAN.assign(smoker=pd.Categorical([1, "1"] * 30)))


def test_a_placeholder_among_repeated_numbers_is_explained():
    scores = [*map(str, range(1, 12)), "?"] * 5
    with pytest.raises(rt.RtemisDataError, match=r"'smoker'.*'\?'.*na_values"):
        fitted(CLEAN.assign(smoker=pd.Categorical(scores)))


def test_a_record_is_refused_with_the_way_to_make_a_frame_of_it():
    line = pd.DataFrame({"x": [0, 1, 2], "y": [0.0, 1.0, 2.0]})
    model = rt.train(line, hyperparameters=rt.setup_GLM(), verbosity=0)
    with pytest.raises(TypeError, match=r"pd.DataFrame\(\[record\]\)"):
        model.predict({"x": 5})
    assert model.predict(pd.DataFrame([{"x": 5}])) == pytest.approx([5])
