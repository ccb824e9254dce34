"""Results as a notebook shows them. The library writes the HTML."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, Protocol

from ._declarations import Format
from ._library import render

if TYPE_CHECKING:
    from collections.abc import Sequence

_FIXES_IN_TEXT = 2
# Without the error's line, which a scan of the saved notebook would count a second time.
_KEYS_IN_TEXT = ("id", "severity", "role", "general", "root_cause", "notes")


class _Result(Protocol):
    @property
    def lang(self) -> str: ...

    def to_json(self) -> str: ...


def html(result: _Result) -> str:
    if hasattr(result, "to_svg"):
        # A wide graph scrolls, since shrinking would make its names unreadable.
        return (
            '<div style="overflow-x: auto">'
            f'<div style="width: max-content">{result.to_svg()}</div></div>'
        )
    return render(result.to_json(), Format.HTML_FRAGMENT, result.lang)


def brief(matches: Sequence[dict[str, Any]], lang: str) -> dict[str, str]:
    """The best match's cause and first fixes, by MIME type. A terminal shows the plain text."""
    best = matches[0]
    short = {key: best[key] for key in (*_KEYS_IN_TEXT, "verification_tier")}
    short["ruled_out"] = []
    short["workarounds"] = best["workarounds"][:_FIXES_IN_TEXT]
    return {
        "text/html": render(
            json.dumps({"matches": matches, "similar": []}), Format.HTML_BRIEF, lang
        ),
        "text/plain": render(json.dumps(short), Format.MARKDOWN, lang),
    }
