"""Resamplers and their configs. R counts rows from 1."""

from collections.abc import Callable
from dataclasses import replace

from rconformal._arrays import IntArray
from rconformal.r.rds.nodes import Node
from rconformal.rtemis.importing.configs import set_up
from rconformal.rtemis.importing.properties import class_name
from rconformal.rtemis.resampling import configs
from rconformal.rtemis.resampling.configs import LOOCVConfig, ResamplerConfig
from rconformal.rtemis.resampling.splits import Resampler

_SETUPS: dict[str, Callable[..., ResamplerConfig]] = {
    "KFoldConfig": configs.setup_KFold,
    "StratSubConfig": configs.setup_StratSub,
    "StratBootConfig": configs.setup_StratBoot,
    "BootstrapConfig": configs.setup_Bootstrap,
}


def read_resampler_config(node: Node) -> ResamplerConfig:
    """Read the config of any of the six resamplers."""
    kind = class_name(node, "ResamplerConfig")
    if kind not in ("LOOCVConfig", "CustomConfig"):
        return set_up(node, _SETUPS)
    count = node["n_resamples"].integer() if node["n_resamples"] else None
    if kind == "LOOCVConfig":
        return LOOCVConfig(count)
    given = node["resamples"]
    rows = _rows(given)
    named = dict(zip(given.items(), rows, strict=True)) if given.names else rows
    return replace(configs.setup_Custom(named), n_resamples=count)


def read_resampler(node: Node, n_rows: int | None = None) -> Resampler:
    """Read the training rows. Without ``n_rows``, which R does not save, they set it."""
    class_name(node, "Resampler")
    config, resamples = read_resampler_config(node["config"]), node["resamples"]
    lists = _rows(resamples)
    if not lists or not all(rows.size and rows.min() >= 0 for rows in lists):
        raise resamples.unexpected("lists of rows")
    least = 1 + max(int(rows.max()) for rows in lists)
    if n_rows is None:
        draws_all = config.type == "Bootstrap" and config.id_column is None
        n_rows = len(lists[0]) if draws_all else least
    resampler = Resampler.from_lists(config, n_rows, lists)
    if n_rows < least or list(resampler.names) != resamples.names:
        raise resamples.unexpected(f"{config.description} of {n_rows} rows")
    return resampler


def _rows(node: Node) -> list[IntArray]:
    return [each.integers() - 1 for each in node.elements()]
