"""Anyone's text as safe HTML: mathematics, code, bold and headings are set, and everything else stays as written."""

import re
from collections.abc import Iterator
from itertools import islice

from markupsafe import Markup, escape

from stumper.web.mathml import LONGEST, mathml

MOST_PIECES = 500
"""Formulas and other pieces that are set in one text. Those after them stay as written."""

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_PIECE = re.compile(
    rf"""^```[^\n`]*\n(?P<listing>(?:[^`]|`(?!``))*+)```
    | `(?P<code>[^`\n]{{1,300}})`
    | \$\$(?P<block>[^$]{{1,{LONGEST}}})\$\$
    | \\\[(?P<block_>(?:[^\\]|\\[^][]|(?<=\\)\\\[){{1,{LONGEST}}}+)\\\]
    | (?P<block__>\\begin\{{(?P<environment>align|equation|gather)\*?\}}
        (?:(?!\\(?:begin|end)\{{(?P=environment))[\s\S]){{1,{LONGEST}}}+\\end\{{[a-z]+\*?\}})
    | \\\((?P<inline>(?:[^\\]|\\[^()]){{1,{LONGEST}}}+)\\\)
    | (?<![\\$\w])\$(?P<inline_>[^\s$](?:[^$\n]{{0,400}}[^\s$\\])?)\$(?!\d)  # Not the dollars of "$5 and $6".
    | (?<![\\$\w])\$[ ](?P<inline__>(?=[^$\n]*[\\^_=])[^$\n]{{1,400}})[ ]\$(?!\d)
    | (?P<inline___>\\boxed{_BRACED})
    | (?<![\w*)])\*\*(?P<bold>[^\s*][^*\n]{{0,300}})(?<!\s)\*\*(?![\w(])  # Not the powers of "2**3 + 4**5".
    | ^\#{{1,4}}[ ](?P<heading>(?=[^\n]*[^\W\d_]{{3}})[^\n\#]{{1,200}})$""",
    re.MULTILINE | re.VERBOSE,
)


def typeset(text: str, span: tuple[int, int] | None = None, most: int = MOST_PIECES) -> Markup:
    """For an element of class `prose`. The slice `span` is marked, with the whole of any formula that it touches."""
    return Markup("".join(_pieces(text, *(span or (0, 0)), most)))


def marked(text: str, span: tuple[int, int] | None = None) -> Markup:
    """The text exactly as written, with the slice `span` marked."""
    start, end = (min(max(place, 0), len(text)) for place in span or (0, 0))
    if start >= end:
        return escape(text)
    return Markup("{}<mark>{}</mark>{}").format(text[:start], text[start:end], text[end:])


def _pieces(text: str, start: int, end: int, most: int) -> Iterator[str]:
    done = 0
    for match in islice(_PIECE.finditer(text), most):
        group = match.lastgroup or ""
        kind, inside, offset = group.rstrip("_"), match[group], match.start(group)
        before, span = text[done : match.start()], (start - offset, end - offset)
        yield marked(before, (start - done, end - done))
        done = match.end()
        if kind in ("bold", "heading"):
            yield f'<strong class="{kind}">{typeset(inside, span, most=4)}</strong>'
        elif kind in ("code", "listing"):
            yield f'<code class="{kind}">{marked(inside, span)}</code>'
            done += kind == "listing" and text.startswith("\n", done)
        elif formula := mathml(inside, block=kind == "block"):
            tag = "mark" if start < done and match.start() < end else "span"
            yield f'<{tag} class="formula {kind}">{formula}</{tag}>'
            done += kind == "block" and text.startswith("\n", done)
        else:
            yield marked(match[0], (start - match.start(), end - match.start()))
    yield marked(text[done:], (start - done, end - done))
