import pytest

from stumper import audit


@pytest.mark.parametrize(("outcome", "blamed"), [("wrong", True), ("ambiguous", False), ("truncated", False)])
def test_only_a_plain_answer_that_equals_the_gold_blames_the_grader(tmp_path, outcome, blamed):
    rows = [
        f"m{model},q{item},{'correct,7' if model + item > 5 else 'wrong,1'},7"
        for model in range(6)
        for item in range(9)
    ]
    rows += [f"m{model},hedged,{outcome if model else 'correct'},7,7" for model in range(6)]
    (tmp_path / "r.csv").write_text("\n".join(["model,item,outcome,answer,gold", *rows]))
    (suspect,) = (each for each in audit(tmp_path / "r.csv").items if each.item == "hedged")
    assert any("misread" in reason for reason in suspect.reasons) == blamed
