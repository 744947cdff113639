import csv
import signal
import subprocess
import sys

import pytest

from simulations.instances.request import METHODS

SLOPE = "simulate slope nu=2 L=1 Delta=1 eps=0.1 eta=1 decay=0 T=100"
CONE = "simulate cone noise=pareto p=3/2 alpha=7/4 G=1 R=1 T=20 delta=1e-3 eta=1 decay=1/2"
TWO_POINT = "simulate two-point p=2 nu=2 L=1 G=1 sigma=1 Delta=1 eta=1/2 decay=1/2 eps=1/50 T=100"
L1 = "simulate l1-regression alpha=1.5 mu=0 eta=1 decay=1/2 T=20"


@pytest.fixture
def command(hsgd):
    return lambda line, *more: hsgd(*line.split(), *more)


def test_json_has_the_promised_fields_as_plain_numbers(command):
    outcome = command(f"{CONE} --runs 1e4 --seed 3 --json")
    document = outcome.json
    assert (outcome.status, outcome.err) == (0, "")
    assert (document["instance"], document["runs"], document["seed"]) == ("cone", 10_000, 3)
    assert document["parameters"]["p"] == 1.5
    (check,) = document["checks"]
    assert (check["name"], check["bound"], check["verdict"], check["expect"]) == (
        "failure-probability",
        1e-3,
        "confirmed",
        "confirmed",
    )
    assert check["interval"][0] < check["observed"] < check["interval"][1]


def test_observed_is_null_when_no_run_got_there(command):
    first, radius = command(f"{TWO_POINT} --runs 8 --json").json["checks"]
    assert (first["name"], first["observed"], first["verdict"]) == ("first-stationary", None, "confirmed")
    assert (radius["name"], radius["verdict"]) == ("radius", "confirmed")


def test_the_status_follows_the_expectation(command):
    printed = command(f"{SLOPE} form=printed")
    assert printed.status == 1
    assert "violated (expected confirmed)" in printed.out
    assert command(f"{SLOPE} form=printed --expect violated").status == 0
    assert command(f"{SLOPE} --expect violated").status == 1


@pytest.mark.parametrize("method", METHODS)
def test_every_named_method_runs(command, method):
    outcome = command(f"{SLOPE} --method {method} --json")
    assert outcome.status == 0
    assert outcome.json["method"] == method
    assert (outcome.json["checks"][0]["expect"] is None) == (method not in ("sgd", "minibatch-sgd"))


def test_a_plot_is_written_whole_or_not_at_all(command, tmp_path):
    plot = tmp_path / "slope.png"
    assert command(f"{SLOPE} --plot", plot).status == 0
    drawn = plot.read_bytes()
    assert drawn.startswith(b"\x89PNG")
    assert command(f"{SLOPE} form=wrong --plot", plot).status == 2
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [drawn]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("simulate coen", "did you mean cone"),
        ("simulate slope nu=2", "missing L"),
        ("simulate cone p=2", "missing noise"),
        (SLOPE.replace("nu=2", "nu=1"), "nu = 1"),
        (SLOPE.replace("T=100", "T=0"), "T = 0"),
        (SLOPE.replace("T=100", "T=1e100"), "T = 1e100"),
        (SLOPE.replace("eta=1", "eta=nan"), "eta"),
        (SLOPE.replace("eta=1", "eta=1e-400"), "range of a double"),
        (SLOPE.replace("eps=0.1", "eps=3"), "eps = 3"),
        (SLOPE.replace("Delta", "delta"), "did you mean Delta"),
        (f"{SLOPE} runs=3", "--runs 3"),
        (f"{SLOPE} execution=3", "unknown parameter"),
        (f"{SLOPE} momentum=0.5", "unknown parameter"),
        (f"{SLOPE} --runs 0", "runs = 0"),
        (f"{SLOPE} --seed -1", "seed = -1"),
        (f"{SLOPE} --method clipsgd", "did you mean clip-sgd"),
        (f"{SLOPE} --cluster bogus://127.0.0.1", "no Dask scheduler"),
        (CONE.replace("eta=1", "eta=1e-30"), "rounding of doubles"),
        (f"{SLOPE} --output best", "unknown output"),
        (f"{SLOPE} --plot picture.txt", ".png"),
        (f"{SLOPE} --plot missing/picture.png", "cannot write"),
        (CONE.replace("alpha=7/4", "alpha=1.5"), "alpha = 1.5"),
        (CONE.replace("delta=1e-3", "delta=1/2"), "delta = 0.5"),
        (CONE.replace("T=20", "T=1") + " --output mean", "T >= 2"),
        (f"{CONE} form=printed", "noise = stable"),
        (f"{CONE} sampling=exact", "three-point"),
        (f"{CONE} --runs 1e14", "GiB of memory"),
        (TWO_POINT.replace("sigma=1", "sigma=2"), "sigma = 2"),
        (f"{TWO_POINT} d=1e10", "d = 1e10"),
        (f"{L1} p=1.5", "p = 1.5"),
        (L1.replace("T=20", "T=1e12") + " p=[1.2,1.5]", "p = 1.5"),
        (f"{SLOPE} --method sgd,adm", "did you mean adam"),
        (f"{SLOPE} --method sgd,adam threshold=1", "unknown parameter 'threshold'"),
        (SLOPE.replace("T=100", "T=1..1000 --points 500"), "takes 1 to 200"),
        (f"{SLOPE} --csv --json", "choose one"),
    ],
)
def test_bad_input_gets_one_message(command, line, named):
    outcome = command(line)
    assert (outcome.status, outcome.out) == (2, "")
    assert named in outcome.err
    assert outcome.err.count("\n") == 1


def test_a_long_run_shows_progress_on_a_terminal_and_stops_on_ctrl_c(tmp_path):
    pty = pytest.importorskip("pty")
    terminal, child_side = pty.openpty()
    words = [*CONE.replace("T=20", "T=2e4").split(), "--plot", tmp_path / "cone.png"]
    # A test run in the background inherits an ignored SIGINT.
    listening = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    program = [sys.executable, "-c", f"{listening}; from hsgd_cli.main import main; main()", *words]
    with (
        subprocess.Popen(program, stderr=child_side, env={"TERM": "xterm"}) as process,
        open(terminal, "rb", 0) as screen,
    ):
        try:
            open(child_side).close()
            shown = b""
            while b"1%" not in shown:
                shown += screen.read(4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
    assert not list(tmp_path.iterdir())


def test_lists_run_every_combination_and_give_a_method_only_its_own_parameters(command, tmp_path):
    line = (
        SLOPE.replace("T=100", "T=10..100 --points 2") + " threshold=[0.01,9] growth=0 --method sgd,clip-sgd"
    )
    outcome = command(f"{line} --json --plot", tmp_path / "both.svg")
    rows = {row["name"]: row for row in outcome.json["rows"]}
    clipped = [f"clip-sgd T={T} threshold={threshold}" for T in (10, 100) for threshold in ("0.01", "9")]
    assert (outcome.status, list(rows)) == (0, ["sgd T=10", "sgd T=100", *clipped])
    assert rows["sgd T=100"]["simulation"] == command(f"{SLOPE} --json").json
    medians = [rows[name]["median"]["value"] for name in ("sgd T=10", *clipped[:2])]
    assert medians[1] > medians[0] == medians[2]
    assert clipped[-1] in (tmp_path / "both.svg").read_text()


def test_a_table_has_the_status_of_its_checks(command):
    table = command(f"{SLOPE} form=[repaired,printed] --csv")
    verdicts = [row["first-stationary_verdict"] for row in csv.DictReader(table.out.splitlines())]
    assert (table.status, verdicts) == (1, ["confirmed", "violated"])
    latex = command(f"{SLOPE} form=printed --latex --expect violated")
    assert (latex.status, latex.out.splitlines()[-1]) == (0, r"\end{tabular}")
