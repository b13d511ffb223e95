"""DataFrames and Parquet files, whose columns have names and types already."""

from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from kg_ingest.read import limits
from kg_ingest.read.grids import Grid, text_and_typed


def parquet_grid(path: Path) -> Grid:
    shape = pq.read_metadata(path)
    limits.check_shape(shape.num_rows, shape.num_columns)
    return frame_grid(pd.read_parquet(path, dtype_backend="pyarrow"))


def frame_grid(frame: pd.DataFrame) -> Grid:
    if any(frame.index.names):
        frame = frame.reset_index(drop=bool(frame.columns.isin(frame.index.names).any()))
    limits.check_shape(*frame.shape)
    body = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(range(1, len(frame) + 1))
    return Grid([str(name) for name in frame.columns], *text_and_typed(body))
