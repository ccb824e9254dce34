"""The language of advice, and of this package's own words."""

from __future__ import annotations

import os


def chosen(lang: str | None) -> str:
    """Gives "en" or "zh". None goes by the locale, as the command does."""
    if lang is None:
        lang = os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG") or ""
    return "zh" if lang.lower().startswith("zh") else "en"


def say(lang: str | None, english: str, chinese: str) -> str:
    return chinese if chosen(lang) == "zh" else english
