"""A unit is converted when both sides have one, wherever the answer stands."""

import unicodedata

import pytest

from stumper.grading import grade

PLACES = ["Final answer: %s", r"\boxed{%s}", "So the value comes to %s."]
SAME = [
    *[(f"5 {unit}", "5") for unit in ["nm", "kPa", "mA", "kΩ", "Å", "atm", "MeV", "GB", "rpm", "J/mol", "g/cm^3"]],
    ("5000 J", "5 kJ"),
    ("5000 m", "5 km"),
    ("500 nm", "0.5 μm"),
    ("0.5 µm", "500 nm"),
    ("5 kHz", "5000 Hz"),
    ("5 kΩ", "5000 Ω"),
    ("5 kJ/mol", "5000 J/mol"),
    ("1 kWh", "3.6 MJ"),
    ("2 atm", "202.65 kPa"),
    ("250 mL", "0.25 L"),
    ("3 kilowatts", "3000 W"),
    ("500 kcal", "500 calories"),
    ("12V", "12"),
    ("20kPa", "20"),
    ("2 tonnes", "2000 kg"),
    ("1 L", "1000 cm^3"),
    ("2 hectares", "20000 m^2"),
    ("18 kph", "5 m/s"),
    ("50 cents", "$0.50"),
    ("25 degrees Celsius", "25°C"),
    ("5 degrees below zero", "-5"),
    ("3 lakh", "300000"),
    ("3 hundredths", "0.03"),
    ("5 thirds", "5/3"),
    (r"0.1666\ldots", "1/6"),
    ("0.2727…", "3/11"),
    ("3.14159...", r"\pi"),
]
DIFFERENT = [
    ("5 kJ", "5 J"),
    ("5 m", "5 km"),
    ("5 g", "5 kg"),
    ("5 mL", "5 L"),
    ("5 nm", "5 m"),
    ("5 μm", "5 m"),
    ("5 mA", "5 A"),
    ("5 MW", "5 mW"),
    ("5 kΩ", r"5\,\Omega"),
    ("5 N", "5 J"),
    ("5 kJ/mol", "5 J/mol"),
    ("5 kilojoules", "5 joules"),
    ("5 mph", "5 km/h"),
    ("5 L", "5 cm^3"),
    ("3 quarts", "3 pints"),
    ("5 decades", "5 years"),
    ("50 cents", "$50"),
    ("25°F", "25°C"),
    ("5 below zero", "5"),
    ("3 tenths", "3"),
    ("0.333...", "0.34"),
]


@pytest.mark.parametrize("place", PLACES)
def test_units_are_converted_and_their_prefixes_count(place):
    assert [pair for pair in SAME if not grade(place % pair[0], pair[1]).correct] == []
    assert [pair for pair in DIFFERENT if grade(place % pair[0], pair[1]).outcome != "wrong"] == []


@pytest.mark.parametrize(
    ("correct", "answer", "gold"),
    [
        (True, r"4.7\,\text{k}\Omega", r"4700\,\Omega"),
        (False, r"25\,\mu\text{F}", r"25\,\text{F}"),
        (True, r"2.5 \times 10^{3} kPa", "2.5 MPa"),
        (True, r"5\text{ N m}", "5 J"),
        (True, r"5\text{ kg m/s}^2", "5 N"),
        (False, r"90\text{ radians}", "90 degrees"),
        (True, r"\pi/2\text{ radians}", "90 degrees"),
        (False, r"5\text{ km north}", "5 km south"),
        (True, r"5\text{ km north}", "5 km"),
        (False, r"5\%\text{ increase}", "5% decrease"),
        (False, r"5\text{ MB}", "5 GB"),
        (False, r"\text{under } 5", "5"),
        (True, "3kN", "3Nk"),
        (False, "3", "3kN"),
        (False, r"\frac{1}{2}", r"\frac{1}{2} mV^2"),
        (True, r"1.5 Tk", r"\frac{3}{2} kT"),
    ],
)
def test_latex_units_and_products_that_look_like_units(correct, answer, gold):
    assert grade(rf"\boxed{{{answer}}}", gold).correct == correct


@pytest.mark.parametrize(("answer", "gold"), [("x ≠ 1", r"x \neq 1"), ("5 Å", "0.5 nm"), ("5 k\u2126", "5000 ohms")])
def test_other_spellings_of_a_sign_read_the_same(answer, gold):
    for reply in (f"Final answer: {answer}", unicodedata.normalize("NFD", f"Final answer: {answer}")):
        verdict = grade(reply, gold)
        assert verdict.correct and reply[slice(*verdict.span)] == reply.removeprefix("Final answer: ")


@pytest.mark.parametrize("place", PLACES)
def test_repeating_what_was_to_be_converted_earns_nothing(place):
    question = "A path is 2.5 kilometres long. How many metres is that?"
    marks = [grade(place % answer, "2500", question).correct for answer in ("2.5 km", "2500 m", "2500")]
    assert marks == [False, True, True]
    assert grade(place % "5 km", "5000", "A path is 2.5 km long. How many metres is it there and back?").correct


@pytest.mark.parametrize(
    ("question", "answer", "gold"),
    [
        ("How many tenths are in 0.3?", "3 tenths", "3"),
        ("How many degrees below zero is it?", "5 degrees below zero", "5"),
        ("What is the probability of a six?", "1 out of 6", "1/6"),
        ("How many of the six faces are red?", "1 out of 6", "1"),
    ],
)
def test_the_question_settles_what_the_words_after_a_number_mean(question, answer, gold):
    assert grade(f"Final answer: {answer}", gold, question).correct
