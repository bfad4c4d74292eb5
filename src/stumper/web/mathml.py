"""LaTeX as MathML, which browsers draw by themselves."""

import html
import re
import unicodedata
from collections import Counter
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

LONGEST = 2000
_TAGS = frozenset(
    """mi mn mo mtext mspace mrow mfrac msqrt mroot mstyle mpadded mphantom msub msup msubsup munder mover munderover
    mtable mtr mtd menclose""".split()  # noqa: SIM905
)
_ATTRIBUTES = frozenset(
    """accent columnalign displaystyle fence form largeop linethickness lspace mathvariant maxsize minsize
    movablelimits notation rspace scriptlevel stretchy width""".split()  # noqa: SIM905
)
_VALUE = re.compile(r"[a-z -]*|-?\d?(?:\.\d+)?(?:em|ex|pt|px)?")
# A macro can double the formula with each use, and a phantom would hide what was written.
_REFUSED = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|let|DeclareMathOperator|[hv]?phantom)(?![A-Za-z])")
_SPACING = re.compile(r"(?<=\\\\)\[[\d.]+(?:pt|mm|em|ex)\]")


@lru_cache(4096)
def mathml(latex: str, *, block: bool = False) -> Markup | None:
    """None for a formula that is too long or cannot be read, which is then best shown as it was written."""
    if len(latex) > LONGEST or _REFUSED.search(latex) or latex.count("{") != latex.count("}"):
        return None
    display = "block" if block else "inline"
    # In LaTeX a bare per cent sign would hide the rest of the line.
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)
    latex = _SPACING.sub(" ", re.sub(r"\{(?:aligned|align)\}", "{align*}", latex))
    try:
        root = convert_to_element(latex, display=display)
        inside = "".join(map(_allowed, root))
    except Exception:  # The library has no common base for its errors.
        return None
    # The library drops some things that it does not know, and a formula that has lost a digit would mislead.
    if _digits(latex) - _digits(html.unescape("".join(root.itertext()))):
        return None
    return Markup(f'<math display="{display}">{inside}</math>')


def _digits(text: str) -> Counter[str]:
    return Counter(re.findall("[0-9]", unicodedata.normalize("NFKC", text)))


def _allowed(element: Element) -> str:
    """The library passes on links, styles and markup from its input, so only known parts are written out."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    kept = (f' {name}="{value}"' for name, value in element.items() if name in _ATTRIBUTES and _VALUE.fullmatch(value))
    text = escape(html.unescape(element.text or ""))
    return f"<{tag}{''.join(kept)}>{text}{''.join(map(_allowed, element))}</{tag}>"
