import csv

SMALL = "alpha=[1.3,2]", "d=3", "T=60", "runs=4", "problems=2"


def test_writes_a_figure_and_its_data(hsgd, tmp_path):
    out = tmp_path / "new" / "folder"
    outcome = hsgd("experiment", "clipping", *SMALL, "--out", out, "--json")
    assert outcome.status == 0
    assert outcome.json["parameters"]["mu"] == 1
    assert sorted(each.name for each in out.iterdir()) == ["clipping.csv", "clipping.png"]
    rows = list(csv.DictReader((out / "clipping.csv").read_text().splitlines()))
    assert {(row["alpha"], row["problem_seed"]) for row in rows} == {
        (a, s) for a in ("1.3", "2.0") for s in "01"
    }
    assert all(float(row["q10"]) <= float(row["median"]) <= float(row["q90"]) for row in rows)


def test_bad_input_writes_nothing(hsgd, tmp_path):
    assert hsgd("experiment", "clipping", "mu=0", "--out", tmp_path / "new").status == 2
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").touch()
    outcome = hsgd("experiment", "clipping", "--out", tmp_path / "file")
    assert outcome.status == 2
    assert "is a file" in outcome.err
