from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stumper.web.typeset import marked, typeset


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(str(markup))
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    "text",
    [
        r"so $\frac{1}{2}$.",
        r"$ \frac{1}{2} $",
        r"\(\frac12\)",
        "\\[\n\\frac{1}{2}\n\\]",
        r"$$\frac{1}{2}$$",
        r"\boxed{\frac{1}{2}}",
        r"**Answer: $\frac{1}{2}$**",
        r"\begin{align*} x &= \frac{1}{2} \\ y &= 1 \end{align*}",
    ],
)
def test_mathematics_is_set(text):
    assert "mfrac" in Parsed(typeset(text)).tags


@pytest.mark.parametrize(
    "text", ["It costs $5 and $6.", "$5-$6", "2**3 + 4**5", "a < b & <script>", r"$\frac{1$", "# . # .", r"$\def\a{1}$"]
)
def test_what_is_not_mathematics_stays_as_written(text):
    parsed = Parsed(typeset(text))
    assert (parsed.text, parsed.tags) == (text, [])


def test_nothing_in_a_formula_is_hidden():
    assert Parsed(typeset("$50% + 7$")).text == "50%+7"
    for latex in (r"1\phantom{7}", r"1\hspace{7em}", r"\color{7}1", r"\href{7}{1}", r"\begin{array}{7}1\end{array}"):
        assert "7" in Parsed(typeset(f"${latex}$")).text


def test_aligned_lines_make_a_table():
    parsed = Parsed(typeset(r"\[\begin{aligned} a &= 1 \\[2pt] b &= \mathbf{2} \end{aligned}\]"))
    assert parsed.tags.count("mtr") == 2 and "&" not in parsed.text


def test_the_answer_is_marked_in_prose_in_bold_and_in_a_formula():
    assert typeset("It is 42.", (6, 8)) == "It is <mark>42</mark>."
    assert typeset("$a$ **42**", (6, 8)).endswith('<strong class="bold"><mark>42</mark></strong>')
    assert Parsed(typeset("$1$ or $42$", (8, 10))).tags == ["span", "math", "mrow", "mn", "mark", "math", "mrow", "mn"]


LATEX = r"$ $$ \( \) \[ \] { } ^ \text{ \href{javascript:x}{ \style{a:b}{ \color{ \hspace{ \unicode{x3C} \boxed{"
PIECES = [*LATEX.split(), "**", "`", "```", "<script>", '"onload="', "&lt;img&gt;", "\n", " ", "x", "</math>"]


@settings(max_examples=80)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.tuples(st.integers(0, 30), st.integers(0, 30)))
def test_no_text_becomes_markup_of_its_own(text, span):
    parsed = Parsed(typeset(text, span))
    assert all(tag in ("span", "strong", "code") or tag.startswith("m") for tag in parsed.tags)
    assert not parsed.attributes & {"href", "style", "onload", "src", "mathcolor"}
    assert Parsed(marked(text, span)).text == text
