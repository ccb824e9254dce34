"""Scans logs on a Dask cluster, with the same results as the command.

    errkb.dask.scan("s3://bucket/jobs/**/*.log").groupby("id", observed=True).size().compute()
    errkb.dask.summarize("/shared/logs").to_html()

Here a str is a path, a URL or a glob, never the text of a log.
"""

from ._dask_graph import scan, summarize

__all__ = ["scan", "summarize"]
