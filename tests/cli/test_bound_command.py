import csv
import subprocess
import sys

import pytest

CONVEX = ["convex", "p=1.5", "G=3", "D=5", "R=2", "eta=2/3", "decay=2/3"]


def test_value_as_json_and_text(hsgd):
    result = hsgd("bound", *CONVEX, "T=1e12", "--json")
    assert (result.status, result.err) == (0, "")
    assert result.json.keys() >= {"name", "value", "criterion", "formula"}
    assert result.json["value"] == "0.0086215932411738151"
    assert hsgd("bound", *CONVEX, "T", "=", "10^12").out.startswith("0.0086215932411738151\n")
    assert hsgd("bound", "pareto-moment", "alpha=1.5", "p=2", "--json").json["value"] == "inf"


def test_list_and_statement(hsgd):
    names = {each["name"] for each in hsgd("bound", "--json").json["bounds"]}
    assert names == {line.split()[0] for line in hsgd("bound").out.splitlines()} >= {"convex", "cone-lower"}
    assert "R <= D" in hsgd("bound", "convex").out
    assert hsgd("bound", "holder-constant", "--latex").out == "2^{2 - p}\n"
    assert len(hsgd("bound", "cone-lower", "--json").json["variants"]) == 3
    assert hsgd("bound", "cone-lower", "noise=stable", "--json").json["hypotheses"][-1] == "alpha < 2"


def test_sweeps(hsgd):
    sweep = ["bound", "strongly-convex-weighted", "p=[1.5,", "2]", "G=1", "mu=2", "T=1e2..1e8"]
    rows = list(csv.DictReader(hsgd(*sweep, "--csv").out.splitlines()))
    assert rows == hsgd(*sweep, "--json").json["rows"]
    assert [(row["p"], int(row["T"])) for row in rows] == [
        (p, 10**k) for p in ("1.5", "2") for k in range(2, 9)
    ]
    assert [float(row["value"]) for row in rows[7:]] == [float(f"1e-{k}") for k in range(2, 9)]
    assert hsgd(*sweep).out.splitlines()[-1].split() == ["2", "100000000", "1.0e-8"]
    even = hsgd("bound", "holder-constant", "p=1.1..2", "--points", 4, "--json").json["rows"]
    assert [row["p"] for row in even] == ["1.1", "1.4", "1.7", "2"]


def test_a_plot_is_written_whole_or_not_at_all(hsgd, tmp_path):
    figure = tmp_path / "bound.svg"
    assert hsgd("bound", *CONVEX, "T=1..1e3000", "--points", 5, "--plot", figure).status == 0
    drawn = figure.read_text()
    assert "log10 |T|" in drawn
    assert hsgd("bound", *CONVEX, "T=[1,0]", "--plot", figure).status == 2
    assert figure.read_text() == drawn
    assert list(tmp_path.iterdir()) == [figure]


def test_steps_from_a_file_as_windows_saves_it(hsgd, tmp_path):
    steps = tmp_path / "steps.txt"
    steps.write_bytes(b"\xef\xbb\xbf0.5\r\n 1/2 \r\n\r\n")
    assert (
        hsgd("bound", "convex", "p=2", "G=1", "D=1", "R=1", "--steps", steps, "--json").json["value"]
        == "0.75"
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([*CONVEX, "T=0"], "T = 0"),
        ([*CONVEX, "T=nan"], "T = 'nan'"),
        ([*CONVEX, "T=__import__('os')"], "not a finite number"),
        ([*CONVEX, "T"], "name=value"),
        ([*CONVEX, "T="], "name=value"),
        ([*CONVEX, "T=1", "T=2"], "given twice"),
        ([*CONVEX, "T=1", "name=2"], "not a parameter"),
        ([*CONVEX, "T=[1,2"], "write a list"),
        ([*CONVEX, "T=1..2..3"], "write a range"),
        ([*CONVEX, "T=1", "--plot", "x.png"], "needs a sweep"),
        ([*CONVEX, "T=1..9", "--plot", "no/such/folder/x.png"], "cannot write"),
        ([*CONVEX, "T=1", "--steps", "no-such-file"], "no-such-file"),
        (["stable-tail", "alpha=1.1..2", "z=0..1", "--points", 200], "40,000 points"),
        (["convex", "\x1b[2J=1", "\x1b[2J=2"], r"\x1b[2J is given twice"),
        (["convx"], "did you mean convex"),
    ],
)
def test_bad_input_is_one_line_and_status_two(hsgd, words, message):
    result = hsgd("bound", *words)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_bound_and_plan_import_nothing_heavy():
    script = """if True:
        import sys
        from hsgd_cli.main import app
        assert "sympy" not in sys.modules
        app("bound stable-tail alpha=1.5 z=4".split(), standalone_mode=False)
        app("plan nonconvex p=2 G=1 L=1 ell=0 Delta=1 target=0.1".split(), standalone_mode=False)
        assert not {"jax", "z3", "numpy", "scipy", "matplotlib"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
