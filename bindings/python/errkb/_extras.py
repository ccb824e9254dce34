"""Imports the packages that only some calls need."""

from __future__ import annotations

import importlib
from types import ModuleType

from ._language import say


def require(module: str, *, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        if error.name != package:
            raise
        message = say(
            None,
            f'this needs {package}, which is in errkb\'s extra "{extra}": pip install {package}',
            f"此功能需要 {package}（属于 errkb 的可选依赖“{extra}”）：pip install {package}",
        )
        raise ModuleNotFoundError(message, name=package) from None
