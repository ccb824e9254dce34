"""What chats, mail clients and terminals do to a log, and the catalog's examples to do it to."""

import html
import json
import re
import textwrap

from conftest import ROOT


def each_line(change):
    return lambda text: "\n".join(change(line) for line in text.split("\n"))


def prefixed(prefix):
    return each_line(lambda line: prefix + line)


def cut_at(width, trim=False):
    def cut(line):
        pieces = [line[at : at + width] for at in range(0, len(line), width)]
        return "\n".join(piece.rstrip() if trim else piece for piece in pieces)

    return each_line(cut)


def filled(width, **options):
    return each_line(lambda line: textwrap.fill(line, width, **options))


def mailed(width, prefix=""):
    """At spaces alone."""
    whole_words = {"break_long_words": False, "break_on_hyphens": False}
    return filled(width, initial_indent=prefix, subsequent_indent=prefix, **whole_words)


def typeset(text):
    text = re.sub(r"(?<![^\s(\[{=])'", "\u2018", text).replace("'", "\u2019")
    return re.sub(r'(?<![^\s(\[{=])"', "\u201c", text).replace('"', "\u201d")


def boxed(text):
    lines = text.split("\n")
    width = max(76, *map(len, lines))
    rows = [f"│ {line:{width}} │" for line in lines]
    return "\n".join(["╭─ Error " + "─" * (width - 6) + "╮", *rows, "╰" + "─" * (width + 2) + "╯"])


MARKS = {
    "quoted": prefixed("> "),
    "quoted twice": prefixed("> > "),
    "barred": prefixed("| "),
    "in quotes": lambda text: f'"{text}"',
    "in backticks": lambda text: f"`{text}`",
    "fenced": lambda text: f"I get this:\n```text\n{text}\n```\nAny idea?",
    "fenced on one line": lambda text: f"```{text}```",
    "indented": prefixed("    "),
    "bullet": prefixed("- "),
    "numbered": prefixed("1. "),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "narrow spaces": lambda text: text.replace(" ", "\u202f"),
    "zero-width spaces": lambda text: re.sub(r"([/.:])", "\\1\u200b", text),
    "direction marks": lambda text: "\u200e" + text.replace(": ", ":\u200e "),
    "typographic quotes": typeset,
    "typographic dashes": lambda text: text.replace("--", "\u2014").replace(" - ", " \u2013 "),
    "entities": html.escape,
    "quoted, with entities": lambda text: html.escape(prefixed("> ")(text)),
    "JSON string": lambda text: json.dumps(f"starting\n{text}\n"),
    "boxed": boxed,
}

WRAPS = {
    "cut at 80": cut_at(80),
    "cut at 80, trimmed": cut_at(80, trim=True),
    "cut at 47": cut_at(47),
    "cut at 60, quoted": lambda text: prefixed("> ")(cut_at(60)(text)),
    "mailed at 72": mailed(72),
    "mailed at 72, quoted": mailed(72, "> "),
    "filled at 40": filled(40),
    "filled at 60, hanging": filled(60, subsequent_indent="    "),
    "filled at 76, boxed": lambda text: boxed(filled(76)(text)),
}


def catalog_lines(key):
    """The `examples` or `counter_examples` of every record."""
    records = (json.loads(path.read_bytes()) for path in sorted(ROOT.glob("signatures/**/*.json")))
    items = (item for record in records for item in record.get(key, []))
    return [item if isinstance(item, str) else item["text"] for item in items]
