"""`%load_ext errkb`: advice under a cell that raises, and the `%errkb` magic."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from IPython.core.error import UsageError
from traitlets import Unicode
from traitlets.config import Configurable

from . import _display, match
from ._language import chosen, say

if TYPE_CHECKING:
    from . import Match, Matches


class Errkb(Configurable):
    """Its parent is the shell, and its name is what `%config` goes by."""

    lang = Unicode("", help='"en" or "zh". By default, that of the locale.').tag(config=True)

    _last_complaint = ""
    _shown_before: BaseException | None = None

    def look_up(self, line: str, cell: str = "") -> Matches:
        """Looks an error up in errkb, and returns the matches.

        %errkb         the last exception
        %errkb TEXT    one line
        %%errkb        the cell's lines
        """
        text = f"{line}\n{cell}" if line and cell else line or cell
        source = text if text.strip() else getattr(sys, "last_value", None)
        if source is None:
            raise UsageError(
                say(
                    chosen(self.lang or None),
                    "no exception has been raised yet; give the error's text: %errkb TEXT",
                    "还没有发生过异常；请给出报错文本：%errkb TEXT",
                )
            )
        return match(source, lang=self.lang or None)

    # IPython would otherwise evaluate any {braces} and $names in a pasted error.
    look_up._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]

    def before_cell(self, _info: Any) -> None:
        self._shown_before = getattr(sys, "last_value", None)

    def after_cell(self, result: Any) -> None:
        if result is None:
            return
        error = result.error_in_exec
        if error is None:
            error = result.error_before_exec
        # %run and its like show a traceback, and then let the cell succeed.
        if error is None and getattr(sys, "last_value", None) is not self._shown_before:
            error = sys.last_value
        self._shown_before = None
        if not isinstance(error, Exception) or isinstance(error, UsageError):
            return
        # Whatever escaped from here would replace the user's exception for %debug and %tb.
        try:
            self._advise(error)
        except KeyboardInterrupt:
            pass
        except Exception as failure:
            self._complain(failure)

    def _advise(self, error: Exception) -> None:
        matches = match(error, lang=self.lang or None)
        known = [found.to_dict() for found in matches if not _knows_only_the_type(found, error)]
        if known:
            shell: Any = self.parent
            shell.display_pub.publish(_display.brief(known, matches.lang))

    def _complain(self, failure: Exception) -> None:
        lead = say(chosen(self.lang or None), "errkb could not look this up: ", "errkb 无法查询：")
        complaint = f"{lead}{failure}"
        if complaint != self._last_complaint:
            self._last_complaint = complaint
            print(complaint, file=sys.stderr)


def _knows_only_the_type(found: Match, error: Exception) -> bool:
    """Whether it is a catch-all that went by the type's name, and would fit any other message."""
    name = type(error).__name__
    return (
        found.general
        and name in found.text[slice(*found.span)]
        and any(other.id == found.id for other in match(f"{name}: lorem ipsum"))
    )


def load(shell: Any) -> None:
    unload(shell)
    magics = Errkb(parent=shell)
    shell.configurables.append(magics)
    shell.register_magic_function(magics.look_up, "line_cell", "errkb")
    magics.before_cell(None)
    shell.events.register("pre_run_cell", magics.before_cell)
    shell.events.register("post_run_cell", magics.after_cell)


def unload(shell: Any) -> None:
    for magics in [each for each in shell.configurables if isinstance(each, Errkb)]:
        shell.events.unregister("pre_run_cell", magics.before_cell)
        shell.events.unregister("post_run_cell", magics.after_cell)
        shell.configurables.remove(magics)
        for table in shell.magics_manager.magics.values():
            table.pop("errkb", None)
