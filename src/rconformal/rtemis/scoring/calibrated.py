"""The printed metrics of a binary classifier before and after calibration."""

from rconformal.rtemis.printing import class_line, dd_sci, format_list
from rconformal.rtemis.scoring.layout import confusion_table, metric_table, positive_class_lines
from rconformal.rtemis.scoring.resampled import MetricsRes
from rconformal.rtemis.scoring.single import ClassificationMetrics, Metrics

_PAD = 2
_DECIMALS = 2
_SUFFIX = "Metrics (Pre => Post Calibration)"


def before_and_after(before: Metrics | MetricsRes, after: Metrics | MetricsRes) -> str:
    """Return the block that a calibrated model, single or resampled, prints for one sample."""
    if isinstance(before, ClassificationMetrics) and isinstance(after, ClassificationMetrics):
        return _single_block(before, after)
    assert isinstance(before, MetricsRes)
    assert isinstance(after, MetricsRes)
    old, new = before.summary_text(_DECIMALS), after.summary_text(_DECIMALS)
    lines = [
        class_line(f"Resampled Classification {before.sample} {_SUFFIX}", _PAD),
        " " * _PAD + "Showing mean (sd) across resamples, Pre => Post calibration.",
        format_list({name: f"{old[name]} => {new[name]}" for name in old}, _PAD),
    ]
    return "\n".join(lines)


def _single_block(before: ClassificationMetrics, after: ClassificationMetrics) -> str:
    cells = [
        [f"{old} => {new}" for old, new in zip(*rows, strict=True)]
        for rows in zip(before.counts, after.counts, strict=True)
    ]
    overall = {
        name: [f"{dd_sci(value, _DECIMALS)} => {dd_sci(after.scores[name], _DECIMALS)}"]
        for name, value in before.scores.items()
    }
    lines = [
        class_line(f"{before.sample} Classification {_SUFFIX}", _PAD),
        *confusion_table(before.classes, cells, _PAD),
        "",
        *metric_table(["1"], overall, _PAD),
        *positive_class_lines(before.classes[0]),
    ]
    return "\n".join(lines)
