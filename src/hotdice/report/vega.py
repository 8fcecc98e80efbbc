"""Altair charts as Vega-Lite, and the copy of Vega that draws them. Both load only if used."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from hotdice.errors import HotdiceError
from hotdice.files.writing import replacing
from hotdice.paths import cache_folder

PRINTED_WIDTH = 560  # pixels


def spec_of(chart: Any) -> dict[str, Any]:
    """With all its rows, however many. A single view of no stated width takes the page's."""
    import altair as alt

    if not isinstance(chart, alt.TopLevelMixin):
        raise HotdiceError(f"a figure needs an Altair chart, not a {type(chart).__name__}.")
    with alt.data_transformers.enable("default", max_rows=None):
        spec: dict[str, Any] = chart.to_dict()
    views = [spec, *spec.get("layer", [])]
    sized = any(
        "width" in view or {"row", "column", "facet"} & view.get("encoding", {}).keys()
        for view in views
    )
    if spec.keys() & {"mark", "layer"} and not sized:
        spec["width"] = "container"
    return spec


def data_in(spec: dict[str, Any]) -> list[pl.DataFrame]:
    tables = [rows for rows in spec.get("datasets", {}).values() if isinstance(rows, list)]
    frames = [pl.DataFrame(rows, infer_schema_length=None, strict=False) for rows in tables]
    return [frame for frame in frames if frame.width]


def as_svg(spec: dict[str, Any]) -> str:
    import vl_convert

    fixed = spec | {"width": PRINTED_WIDTH} if spec.get("width") == "container" else spec
    return vl_convert.vegalite_to_svg(json.dumps(fixed, default=float), vl_version=_vega_lite())


def bundle() -> Path:
    """Vega, Vega-Lite and Vega-Embed as one classic script."""
    path = cache_folder() / f"vega-{version('altair')}-{version('vl-convert-python')}.js"
    if not path.exists():
        import vl_convert

        script = vl_convert.javascript_bundle(vl_version=_vega_lite())  # type: ignore[call-arg]
        with replacing(path) as temporary:
            temporary.write_text(script, encoding="utf-8")
    return path


def _vega_lite() -> str:
    import altair as alt

    return ".".join(alt.SCHEMA_VERSION.split(".")[:2])
