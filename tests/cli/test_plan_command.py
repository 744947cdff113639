from fractions import Fraction

CONVEX = ["convex", "p=1.5", "G=3", "D=5", "R=2"]


def test_json_fields_are_strings(hsgd):
    result = hsgd("plan", "minibatch", "p=3/2", "sigma=1", "L=2", "Delta=1", "target=1/8", "--json").json
    assert [result[key] for key in ("T", "B", "eta", "samples")] == ["161", "6513", "0.5", "1048593"]
    assert Fraction(result["value"]) <= Fraction(1, 8)


def test_a_printed_plan_goes_back_into_bound(hsgd):
    run = hsgd("plan", *CONVEX, "decay=2/3", "target=1e-133", "--json").json
    assert len(run["T"]) > 400
    again = hsgd("bound", *CONVEX, "decay=2/3", f"T={run['T']}", f"eta={run['eta']}", "--json").json
    assert again["value"] == run["value"] == "1.0e-133"


def test_text_shows_the_lower_bound_beside_the_upper_one(hsgd):
    result = hsgd("plan", "nonconvex-unconstrained", "p=2", "G=1", "L=1", "Delta=1", "target=0.01")
    rows = dict(line.split()[:2] for line in result.out.splitlines())
    assert (rows["T"], rows["eta"], rows["lower_bound"]) == ("20000", "0.01", "1250")


def test_sweep_of_targets_and_of_budgets(hsgd):
    problem = ["plan", "convex", "p=2", "G=1", "D=1", "R=1"]
    assert [row["T"] for row in hsgd(*problem, "target=0.1..0.001", "--json").json["rows"]] == [
        "100",
        "10000",
        "1000000",
    ]
    assert [row["value"] for row in hsgd(*problem, "T=[4,100]", "--json").json["rows"]] == ["0.5", "0.1"]


def test_unknown_p(hsgd):
    result = hsgd(
        "plan", "convex", "noise=pareto", "alpha=1.5", "lipschitz=1", "D=1", "R=1", "target=0.01", "--json"
    ).json
    assert 1.4 < float(result["p"]) < 1.5
    assert result["prices"][-1]["guarantee"] == "inf"


def test_refusal(hsgd):
    result = hsgd("plan", *CONVEX, "decay=1", "target=1e-9")
    assert (result.status, result.out) == (2, "")
    assert "4,000 digits" in result.err
