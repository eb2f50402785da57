"""Wording shared by the hints."""

from __future__ import annotations

from collections.abc import Iterable


def did_you_mean(word: str, candidates: Iterable[str], otherwise: str) -> str:
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in candidates if candidate != word}
    close = get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=0.7)
    return f"did you mean `{by_lower_case[close[0]]}`?" if close else otherwise


def one_of(words: Iterable[str], limit: int = 24) -> str:
    quoted = [f"`{word}`" for word in words]
    if len(quoted) > limit:
        quoted[limit:] = ["another"]
    return " or ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def choose(word: str, candidates: Iterable[str]) -> str:
    """The hint for a word that should have come from a short list."""
    words = list(candidates)
    return did_you_mean(word, words, f"write {one_of(words)}" if words else "there is none to choose from")


def article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeio" else f"a {noun}"
