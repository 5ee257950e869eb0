"""The properties by which rtemis's objects are compared, in both languages.

An object takes the entry of the nearest of its classes, and shows those of the entry's properties
that it has. In R, an object without an entry is opaque.
"""

_SAMPLES = ("training", "validation", "test")
_STORED = tuple(
    f"{kind}_{sample}" for kind in ("y", "predicted", "predicted_prob") for sample in _SAMPLES
)
_CALIBRATED = tuple(f"{name}_calibrated" for name in _STORED if name.startswith("predicted"))
_MODEL = ("type", "algorithm", "xnames", "hyperparameters", "binclasspos", *_STORED, *_CALIBRATED)
_PER_FOLD = tuple(name for name in _MODEL if "validation" not in name and name != "binclasspos")

PROPERTIES: dict[str, tuple[str, ...]] = {
    "PredictionRegion": (
        *("type", "algorithm", "config", "method", "score", "q", "n_calibration"),
        *("data_fingerprint", "calibration_fingerprint", "coverage"),
        *("predicted", "lower", "upper", "width"),
        *("sets", "predicted_prob", "classes", "set_size"),
    ),
    "ConformalConfig": ("type", "alpha", "score", "seed"),
    "Resampler": ("type", "resamples", "config"),
    "ResamplerConfig": (
        *("type", "n_resamples", "train_p", "target_length", "stratify_var", "strat_n_bins"),
        *("id_strat", "seed", "resamples"),
    ),
    "Supervised": _MODEL,
    "SupervisedRes": (*_PER_FOLD, "outer_resampler"),
    "Hyperparameters": ("algorithm", "hyperparameters"),
    "Metrics": ("sample", "metrics", "confusion_matrix"),
    "MetricsRes": ("sample", "mean_metrics", "sd_metrics", "confusion_matrix"),
    "GridSearchConfig": (
        *("resampler_config", "search_type", "randomize_p"),
        *("metrics_aggregate_fn", "metric", "maximize"),
    ),
    "ExecutionConfig": ("backend", "on_error", "seed"),
    "SupervisedPreprocessorConfig": (
        *("missingness", "impute", "impute_type", "impute_numeric", "impute_categorical"),
        *("integer2factor", "logical2factor", "logical2numeric", "character2factor"),
        *("factorNA2missing", "factorNA2missing_level", "scale", "center", "one_hot"),
        *("remove_constants", "remove_constants_skip_missing", "remove_features"),
    ),
}

# Rows count from 1 in R and from 0 here.
POSITION_PROPERTIES = ("resamples",)

# A fingerprint hashes each language's own bytes. `to_json` shows one under these names.
FINGERPRINT_CLASS = "DataFingerprint"
FINGERPRINT_NAMES = ("data_fingerprint", "calibration_fingerprint")
