import json

import pytest

CELL = ["convex", "p=1.5", "G=1", "D=1", "R=1", "eta=0.4", "decay=0"]


def test_a_bracket_is_saved_confirmed_and_simulated(hsgd, tmp_path):
    file = tmp_path / "p=1.5 worst.json"
    found = hsgd("worst", *CELL, "T=2", "--save", file, "--json").json
    assert float(found["lower"]) < float(found["upper"]) < float(found["bounds"]["convex-sharp"])
    assert set(found["class"]) == {"lower", "upper"} and found["upper_from"] == "radial programme"
    assert hsgd("worst", "--check", file, "--json").json == found | {"confirmed": True}
    gap = hsgd("simulate", "worst", file, "--json").json["checks"][0]
    assert gap["name"] == "gap" and gap["observed"] == pytest.approx(float(found["lower"]), rel=0.01)

    file.write_text(json.dumps(json.loads(file.read_text()) | {"lower": found["upper"]}))
    rejected = hsgd("worst", "--check", file)
    assert rejected.status == 1 and rejected.out.startswith("rejected")
    assert hsgd("simulate", "worst", file).status == 2


def test_text_says_what_the_noise_does_and_the_plot_is_drawn(hsgd, tmp_path):
    run = hsgd("worst", *CELL, "T=16", "--timeout", 0, "--plot", tmp_path / "eta.svg")
    assert run.status == 0 and "spike" in run.out and "time ran out" in run.out
    assert "your eta" in (tmp_path / "eta.svg").read_text()


def test_a_sweep_has_a_row_for_each_horizon(hsgd, tmp_path):
    rows = hsgd("worst", *CELL, "T=[1,1000]", "--json", "--plot", tmp_path / "T.svg").json["rows"]
    assert rows[0]["ratio"] == "1" and "closed forms" in rows[1]["note"]
    assert "the number of steps" in (tmp_path / "T.svg").read_text()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name the problems"),
        (CELL, "missing T"),
        (["nonconvex"], "choose from convex"),
        ([*CELL, "T=[2,4]", "--save", "x.json"], "one bracket"),
        ([*CELL, "T=4", "--save", "no/such/folder.json"], "folder does not exist"),
        (["--check", "no-such-file.json"], "cannot read"),
    ],
)
def test_bad_input(hsgd, words, message):
    run = hsgd("worst", *words)
    assert run.status == 2 and message in run.err
