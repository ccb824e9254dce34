"""From an error to its cause and its fixes, and from logs to a verdict or a DataFrame.

    errkb.match("CUDA out of memory")[0].workarounds[0].action
    errkb.diagnose(Path("job-logs")).sub_domain
    errkb.scan(Path("logs")).to_pandas()

A str is always text, and a path is always a pathlib.Path or another os.PathLike.
"""

import importlib as _importlib
import typing as _typing

from . import _library
from ._errors import (
    ArgumentError,
    BusyError,
    Error,
    FileError,
    InputWarning,
    MissingFileError,
    NotFoundError,
    Problem,
    RecordError,
    StoreError,
)
from ._knowledge import (
    KnowledgeBase,
    diagnose,
    label,
    match,
    merge,
    scan,
    summarize,
)
from ._matches import (
    DeadEnd,
    Evidence,
    Fix,
    Hit,
    Match,
    Matches,
    Neighbour,
    SearchResult,
    Workaround,
)
from ._records import (
    Checked,
    Component,
    Edge,
    Graph,
    Imported,
    Learned,
    ListedComponent,
    ListedRecord,
    ListedRunbook,
    Outcome,
    Record,
    ReportedOutcome,
    Runbook,
)
from ._scan import Scan
from ._sources import Source
from ._summary import Change, SignatureCount, Summary, TemplateCount
from ._verdict import Citation, Diagnoses, ErrorGroup, NextStep, UnknownRoot, Verdict

__all__ = [
    "ArgumentError",
    "BusyError",
    "Change",
    "Checked",
    "Citation",
    "Component",
    "DeadEnd",
    "Diagnoses",
    "Edge",
    "Error",
    "ErrorGroup",
    "Evidence",
    "FileError",
    "Fix",
    "Graph",
    "Hit",
    "Imported",
    "InputWarning",
    "KnowledgeBase",
    "Learned",
    "ListedComponent",
    "ListedRecord",
    "ListedRunbook",
    "Match",
    "Matches",
    "MissingFileError",
    "Neighbour",
    "NextStep",
    "NotFoundError",
    "Outcome",
    "Problem",
    "Record",
    "RecordError",
    "ReportedOutcome",
    "Runbook",
    "Scan",
    "SearchResult",
    "SignatureCount",
    "Source",
    "StoreError",
    "Summary",
    "TemplateCount",
    "UnknownRoot",
    "Verdict",
    "Workaround",
    "diagnose",
    "label",
    "match",
    "merge",
    "scan",
    "summarize",
]

__version__: str


def load_ipython_extension(ipython: object) -> None:
    """For `%load_ext errkb`."""
    from . import _magic

    _magic.load(ipython)


def unload_ipython_extension(ipython: object) -> None:
    from . import _magic

    _magic.unload(ipython)


if not _typing.TYPE_CHECKING:

    def __getattr__(name):
        if name == "__version__":
            return _library.invoke("version").decode()
        if name == "dask":
            return _importlib.import_module(".dask", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# Tracebacks then name them as callers do.
for _kind in map(globals().get, __all__):
    if isinstance(_kind, type) and issubclass(_kind, Exception):
        _kind.__module__ = __name__
