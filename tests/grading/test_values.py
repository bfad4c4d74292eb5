"""Spellings of mathematics. Each case is a gold, answers that mean the same, and answers that do not."""

import pytest

from stumper.grading import grade

CASES = [
    (
        "1234567",
        ["1,234,567", "1 234 567", r"1\,234\,567", "1{,}234{,}567", r"1,\!234,\!567", "1.234567e6", "1234567.00"],
        ["1,234,568", "234,567"],
    ),
    (
        "1500",
        [
            r"1.5 \times 10^3",
            "1.5E+3",
            "1.5 x 10^3",
            "1.5·10³",
            "fifteen hundred",
            "one thousand five hundred",
            "1.5 thousand",
        ],
        ["1.5", r"1.5 \times 10^{-3}"],
    ),
    ("3000000", ["3 million", r"\$3\text{ million}", "three million"], ["3 billion", "3"]),
    ("121", ["one hundred and twenty-one", "11 squared", "11**2", "0121"], ["one hundred", "twenty-one"]),
    (
        "-8",
        ["−8", "negative eight", "minus 8", r"-\$8", "(-2)^3", "-2^3", r"-\sqrt[3]{512}"],
        ["8", "(-2)^4", r"\pm 8"],
    ),
    (
        "3/4",
        [
            r"\frac34",
            r"\tfrac{6}{8}",
            "¾",
            "0.75",
            ".75",
            r"75\%",
            "three quarters",
            "three-fourths",
            r"{3 \over 4}",
            "3÷4",
            "3:4",
            "0,75",
        ],
        ["4/3", "0.7", "75", "0.749"],
    ),
    (
        "7/2",
        ["3 1/2", "3½", r"3\frac12", r"3\tfrac{1}{2}", "three and a half", "three point five"],
        [r"3\cdot\frac12", "31/2"],
    ),
    ("1/6", [r"0.1\overline{6}", "0.1667", r"16.7\%", r"0.1\dot{6}"], ["0.17", "0.16", "0.166", r"0.\overline{16}"]),
    (r"25\%", ["25", "0.25", "1/4", "25 percent"], [r"0.25\%", "2.5", "2500"]),
    ("255", ["0xFF", "FF_{16}", "11111111_2", "377₈", "0b11111111"], ["FE_{16}", "255_8"]),
    ("204_5", ["204_{5}", "204", "204 (base 5)", "204₅"], ["204_6", "203_5"]),
    (
        r"15\text{ cm}",
        ["15", "15 cm", "15cm", r"0.15\text{ m}", "150 mm", "15 centimetres", r"15\,\mathrm{cm}"],
        ["15 km", "15 hours", "16 cm"],
    ),
    ("150 minutes", ["2.5 hours", "2 hours 30 minutes", "2 hours and 30 minutes", "150"], ["150 seconds", "2.5"]),
    (
        "12",
        [
            r"12\text{ cm}^2",
            "12 m²",
            "12 m/s",
            "12 sq. ft.",
            "12 dollars per day",
            "€12",
            "12th",
            r"12^\circ\text{C}",
            "a dozen",
            r"12\,\text{m/s}^2",
        ],
        ["12x", "12 or more", "12 million", r"12\pi", "12i"],
    ),
    (r"90^\circ", ["90", "90°", "90 degrees", r"\frac{\pi}{2}", r"90^{\circ}"], [r"\pi", "9"]),
    (
        r"\text{4:30 p.m.}",
        ["4:30 PM", "16:30", "4:30", r"4:30\text{ pm}", r"4\!:\!30 \text{ P.M.}"],
        ["4:30 a.m.", "2:15", "4:03", "4"],
    ),
    ("5 pm", ["17:00", "5:00 p.m.", "5PM"], ["5 am", "6 pm"]),
    (
        "55",
        [
            "C(11,2)",
            "11C2",
            "C_{11}^2",
            "C^{11}_2",
            r"\binom{11}2",
            "11 choose 2",
            "¹¹C₂",
            "_{11}C_2",
            "comb(11, 2)",
            r"\text{C}(11, 9)",
            "C₁₁²",
            r"{}_{11}\mathrm{C}_{2}",
            "11!/2!9!",
            r"\sum_{i=1}^{10} i",
            "11 C 2",
        ],
        ["C(12,2)", "P(11,2)", r"\binom{12}{2} = 55", "C(2,11)"],
    ),
    (
        "336",
        ["P(8,3)", "8P3", "A_8^3", "P_8^3", "^8P_3", "8!/5!", r"\prod_{k=6}^{8} k", "8×7×6", "8 x 7 x 6", "8*7*6"],
        ["C(8,3)", "8!/3!"],
    ),
    ("210", ["P(2,3,2)", "C(7; 2,3,2)", r"{7 \choose 2,3,2}", r"\frac{7!}{2!3!2!}"], ["P(2,3,3)", r"\binom{8}{2,3,2}"]),
    (
        "44",
        [r"5!\sum_{k=0}^{5}\frac{(-1)^k}{k!}", r"\left\lfloor \frac{5!}{e} + \frac12 \right\rfloor", "!5"],
        [r"\frac{5!}{e}", r"\lceil 5!/e \rceil"],
    ),
    ("384", ["8!!", "2^4 4!"], ["(8!)!", "7!!"]),
    (
        r"\binom{n}{k}",
        ["nCk", "C(n,k)", "C_n^k", r"\frac{n!}{k!(n-k)!}", "n choose k", r"\binom{n}{n-k}"],
        ["nPk", r"\binom{n}{k-1}", r"\binom{k}{n}"],
    ),
    (
        r"2\sqrt{5}",
        [r"\sqrt{20}", "2√5", "√20", "2 sqrt(5)", "2*5^(1/2)", r"\frac{10}{\sqrt5}", "4.472", "2sqrt5"],
        [r"\sqrt{10}", "4.5", "4.473", r"2\sqrt5 + 10^{-30}"],
    ),
    (r"\frac{\pi}{4}", ["pi/4", r"\arctan 1", r"\tan^{-1}(1)", r"0.25\pi", r"\frac14\pi"], [r"\frac{4}{\pi}", "0.25"]),
    (
        "0",
        [r"\sin\pi", r"e^{i\pi}+1", r"\ln 1", r"\sqrt2\sqrt2-2", r"\cos 90^\circ", "zero", "-0"],
        ["10^{-200}", r"\sin(10^{-95})", "1/0"],
    ),
    (
        "3",
        [
            r"\log_2 8",
            r"\log_{10}1000",
            r"\log 1000",
            r"\ln e^3",
            r"\lfloor \pi \rfloor",
            "⌈2.1⌉",
            "|-3|",
            r"\sqrt[3]{27}",
            r"\gcd(6,9)",
            r"2^{1000001} \bmod 3 + 1",
            "log2(8)",
        ],
        [r"\log_8 2", r"\pi", "3!"],
    ),
    ("3+4i", ["4i+3", "(2+i)^2", r"3 + 4\mathrm{i}", r"3+\sqrt{-16}"], ["3-4i", "7", "5"]),
    (r"\infty", ["∞", r"+\infty", "infinity"], [r"-\infty", "10^{100}"]),
    (
        "x^2-1",
        ["(x-1)(x+1)", "y = x^2 - 1", "f(x)=x²−1", "x**2 - 1", r"\frac{x^3-x}{x}"],
        ["x^2+1", "(x-1)^2", "x|x|-1"],
    ),
    ("|x|", [r"\sqrt{x^2}", "abs(x)"], ["x", "-x"]),
    (r"\sin 2x", [r"2\sin x\cos x", "2 sin(x) cos(x)"], [r"2\sin x", r"\sin^2 x"]),
    (r"\lfloor n/2 \rfloor", [r"\lceil (n-1)/2 \rceil"], ["n/2", r"\lceil n/2 \rceil"]),
    (r"\frac{n(n+1)}{2}", [r"\sum_{k=1}^n k", r"\binom{n+1}{2}", r"a_n = \frac{n^2+n}{2}"], [r"\binom{n}{2}"]),
    (r"2ab", ["2ba", r"2a \cdot b"], ["2", "2a"]),
    (r"\ln(x^2)", [r"2\ln x", r"2\ln|x|"], [r"(\ln x)^2"]),
    ("x^2+y^2=4", ["y^2 = 4 - x^2", r"\frac{x^2}{4}+\frac{y^2}{4}=1"], ["4", "x^2+y^2=2", r"x^2+y^2\le 4"]),
    ("y = 3", ["3", "y=3", "y - 3 = 0"], ["x = 3", "y = -3"]),
    (
        "(1, -2)",
        [
            "(1,-2)",
            "x=1, y=-2",
            "y=-2, x=1",
            "(x,y) = (1,-2)",
            "P(1,-2)",
            r"\begin{pmatrix}1\\-2\end{pmatrix}",
            r"\langle 1,-2\rangle",
        ],
        ["(-2,1)", "(1,-2,0)", "x=-2, y=1", "1"],
    ),
    ("(3, 331)", ["(3,331)"], ["3331"]),
    ("x=1, y=2", ["y=2, x=1", "(1,2)", r"x = 1 \text{ and } y = 2"], ["x=2, y=1", "(2,1)", "x=1"]),
    (
        "-2, 5",
        ["5, -2", r"\{5,-2\}", r"x=5 \text{ or } x=-2", "5 and -2", "x_1=5, x_2=-2", r"x \in \{-2,5\}"],
        ["5", "2, 5", "-2, 5, 0"],
    ),
    ("[3, 1, 2]", ["[3,1,2]", "3, 1, 2", "(3,1,2)"], ["[1,2,3]", "1, 2, 3"]),
    (r"1 \pm \sqrt2", [r"1+\sqrt2, 1-\sqrt2", r"x = 1 ± √2", r"\frac{2\pm\sqrt8}{2}"], [r"1+\sqrt2", r"-1\pm\sqrt2"]),
    (
        "[2, 7)",
        [
            r"2 \le x < 7",
            r"7 > x \geq 2",
            r"x \in [2,7)",
            r"\{x \mid 2 \le x < 7\}",
            r"x \ge 2 \text{ and } x < 7",
            r"[2,4] \cup (3,7)",
        ],
        ["(2,7)", "[2,7]", "2 < x < 7", r"x \ge 2"],
    ),
    (
        r"(-\infty,1)\cup(1,\infty)",
        [r"x \ne 1", r"\mathbb{R} \setminus \{1\}", r"x<1 \text{ or } x>1"],
        [r"\mathbb{R}", "x > 1"],
    ),
    (r"(-\infty, \infty)", [r"\mathbb{R}", r"\text{all real numbers}"], [r"(0,\infty)"]),
    (r"\emptyset", [r"\{\}", "∅", r"\text{no solution}"], ["0", r"\{0\}"]),
    ("x + y < 3", ["3 > y + x", "2x + 2y < 6"], ["x + y > 3", r"x+y \le 3"]),
    (
        r"\begin{pmatrix}1&2\\3&4\end{pmatrix}",
        [
            r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}",
            "[[1,2],[3,4]]",
            r"\frac12\begin{pmatrix}2&4\\6&8\end{pmatrix}",
        ],
        [r"\begin{pmatrix}1&3\\2&4\end{pmatrix}", "(1,2,3,4)"],
    ),
    ("2:3", ["4:6", "2/3", "10:15", "2 to 3"], ["3:2"]),
    ("1:2:3", ["2:4:6"], ["1:3:2"]),
    (
        "2^{100000}",
        ["4^{50000}", r"2\cdot2^{99999}", "2^{99999}+2^{99999}"],
        ["2^{100000}+1", "2^{100001}", "2^{100000}+2^{127}"],
    ),
    ("20000!", [r"20000\cdot 19999!"], ["20000!+1", "19999!"]),
    ("(10^9)!", ["1000000000!"], ["(10^9)!+1", "(10^9+1)!"]),
    ("2^{2^{2^{2^{2^2}}}}", ["2^{2^{65536}}"], ["2^{2^{65537}}"]),
    ("2.5", ["5/2", "2.50"], ["2.54", "2.46", "3"]),
    ("0.25", ["1/4"], ["63/256", "0.251"]),
    ("3.14", [r"\pi", "3.1416"], ["3.1", "3.15"]),
    ("1000", ["10^3"], ["999.9", "1000.001"]),
    ("Amy", ["amy", r"\text{Amy}", "AMY", r"\textbf{Amy}"], ["May", "Amy or Bob", "Amy and Bob", "Amya"]),
    ("New York", [r"\text{new york}", "New York."], ["York", "New Jersey"]),
    ("Yes", ["yes", r"\text{Yes}", "True"], ["No", "yes or no"]),
    ("ACBD", ["A, C, B, D", "A C B D", "A → C → B → D", r"\text{ACBD}"], ["ABCD", "DBCA", "ACB"]),
    (
        "Ann, Bob, Cy",
        ["Ann > Bob > Cy", "Ann, Bob, and Cy", r"\text{Ann}, \text{Bob}, \text{Cy}"],
        ["Bob, Ann, Cy", "Ann, Bob"],
    ),
    (
        "Ann: knight, Bob: knave",
        ["Bob is a knave and Ann is a knight", "Ann = Knight; Bob = Knave"],
        ["Ann: knave, Bob: knight", "Ann: knight", "Ann and Bob are knights"],
    ),
    ("] ) >", ["])>"], ["] )", ") ] >"]),
    ("0110", ["0110"], ["110"]),
    ("2024-05-01", ["2024-05-01"], ["2018", "2024-01-05"]),
    ("H2O", ["H₂O", "H2O"], ["HO2"]),
]
RIGHT = [(gold, answer) for gold, right, _ in CASES for answer in [gold, *right]]
WRONG = [(gold, answer) for gold, _, wrong in CASES for answer in wrong]
FORMS = [r"So we get $\boxed{{{}}}$.", "Final answer: {}", "<answer>{}</answer>"]


@pytest.mark.parametrize(("gold", "answer"), RIGHT)
def test_the_same_value_in_another_spelling_is_correct(gold, answer):
    for form in FORMS:
        verdict = grade(form.format(answer), gold)
        assert verdict.correct, (form, verdict)


@pytest.mark.parametrize(("gold", "answer"), WRONG)
def test_a_near_miss_is_scored_and_earns_nothing(gold, answer):
    for form in FORMS:
        verdict = grade(form.format(answer) + ("." if answer == "3!" else ""), gold)
        assert verdict.scored and not verdict.correct and verdict.rule != "grader_fault", (form, verdict)
