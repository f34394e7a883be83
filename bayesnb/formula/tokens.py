"""R's tokens: dotted and backticked names, strings, numbers and operators."""

from __future__ import annotations

import re
from typing import NamedTuple

from bayesnb.core import limits
from bayesnb.core.errors import DataError

# Anything beyond ASCII but a space may be part of a name, combining marks included.
_LETTER = r"(?:[A-Za-z_.]|[^\x00-\x7f\s])"
_NAME = rf"{_LETTER}(?:{_LETTER}|[0-9])*"
_QUOTED = r"`(?:[^`\\]|\\.)*`"
_TOKEN = re.compile(
    rf"""\s*(?:
    (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
    |(?P<member>{_NAME}\$(?:{_NAME}|{_QUOTED}))
    |(?P<name>{_NAME})
    |(?P<quoted>{_QUOTED})
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<operator>%in%|%/%|%%|\*\*|//|&&|\|\||[<>=!]=|[-+*/^:~()\[\],<>=!&|%])
    |(?P<stray>\S))""",
    re.VERBOSE | re.DOTALL,
)
_SHOWN_AROUND = 60
COMPUTE_FIRST = "Compute a column first."


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int

    @property
    def content(self) -> str:
        """A name or string without its quotes; of `train$y`, the column's name."""
        text = self.text.partition("$")[2] if self.kind == "member" else self.text
        return re.sub(r"""\\([\\`"'])""", r"\1", text[1:-1]) if text[0] in "`\"'" else text


def tokenize(text: str) -> list[Token]:
    limits.enforce(
        len(text), limits.FORMULA_CHARACTERS, "characters in the formula", "Write '.' for the rest."
    )
    tokens, depth = [], 0
    for match in _TOKEN.finditer(text.rstrip()):
        kind = str(match.lastgroup)
        token = Token(kind, match[kind], *match.span(kind))
        if kind == "stray":
            problem = (
                "This quote is not closed."
                if token.text in "`'\""
                else (
                    f"{token.text!r} cannot stand here. Put a name that contains it in backticks."
                )
            )
            raise syntax_error(problem, text, token.start, token.end)
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        limits.enforce(
            depth, limits.FORMULA_NESTING, "levels of nesting in the formula", COMPUTE_FIRST
        )
        tokens.append(token)
    return tokens


def syntax_error(problem: str, text: str, start: int, end: int) -> DataError:
    """An error with carets under the part of `text` at fault."""
    from patsy import Origin

    first = max(0, start - _SHOWN_AROUND)
    end = min(max(end, start + 1), start + 2 * _SHOWN_AROUND)
    excerpt = re.sub(r"\s", " ", text[first : end + _SHOWN_AROUND])
    return DataError(f"{problem}\n{Origin(excerpt, start - first, end - first).caretize(4)}")
