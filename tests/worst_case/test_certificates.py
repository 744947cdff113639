"""A saved bracket is confirmed whole, and no corrupted one is."""

import json
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import getitem

import pytest

from hsgd_theory import InputError, check_worst
from hsgd_theory.worst_case.setting import Rejected


@pytest.fixture
def corrupted(found, tmp_path):
    def check(cell, keys, change):
        path = tmp_path / "bracket.json"
        found(cell).save(path)
        document = json.loads(path.read_text())
        *outer, last = keys
        holder = reduce(getitem, outer, document)
        holder[last] = change(holder[last]) if callable(change) else change
        path.write_text(json.dumps(document))
        return check_worst(path)

    return check


@pytest.mark.parametrize("cell", ["line", "triangle", "clipped"])
def test_a_saved_bracket_comes_back_whole(found, cell, tmp_path):
    found(cell).save(tmp_path / "bracket.json")
    again = check_worst(tmp_path / "bracket.json")
    assert again.to_json() == found(cell).to_json() and again.instance == found(cell).instance


def larger_spikes(laws):
    return {point: law | {"moves": [2 * move for move in law["moves"]]} for point, law in laws.items()}


def lower_leaps(law):
    return law | {"moves": [leap and [leap[0], "-1/1000"] for leap in law["moves"]]}


@pytest.mark.parametrize(
    ("cell", "keys", "change", "reason"),
    [
        ("line", ["lower"], "0.57", "lower end of only"),
        ("line", ["upper"], "0.58", "upper is given as less"),
        ("line", ["ratio"], "1", "ratio is given as less"),
        ("line", ["bounds", "convex"], "0.9", "convex is given as less"),
        ("line", ["radial"], None, "upper is given as less"),
        ("line", ["parameters", "R"], "0.9", "farther than R"),
        ("line", ["parameters", "p"], "1.6", "too large a moment"),
        ("line", ["parameters", "T"], "5", "only the last step"),
        ("line", ["instance", "cells"], lambda cells: cells + 1, "longer than D"),
        ("line", ["instance", "slope"], "1.01", "slope"),
        ("line", ["instance", "slope"], "0.05", "negative chance|wider than D"),
        ("line", ["instance", "laws", 1], larger_spikes, "too large a moment|no law"),
        ("line", ["instance", "laws", 1], {}, "has no law"),
        ("line", ["instance", "laws", 1, "0"], {"moves": [-1, 0], "chances": [1.5]}, "negative chance"),
        (
            "line",
            ["instance", "laws", 1, "0"],
            {"moves": [-1, 0], "chances": [float("nan")]},
            "negative chance",
        ),
        ("line", ["instance", "laws", 1, "0"], {"moves": [75], "chances": []}, "not a subgradient"),
        ("line", ["instance", "swerves"], lambda points: [*points, 1], "leaves the strip"),
        ("line", ["radial", "multipliers", 0], lambda row: [m / 2 for m in row], "upper is given as less"),
        ("line", ["radial", "multipliers", 0, 3], -1, "not positive"),
        ("line", ["radial", "multipliers", 0, 3], float("inf"), "overflows"),
        ("line", ["radial", "multipliers"], lambda rows: rows[1:], "no multiplier"),
        ("line", ["radial", "radii", -1], 0.999, "rise from 0 to 1"),
        ("clipped", ["parameters", "threshold"], "2.001", "leaves the lattice"),
        ("triangle", ["parameters", "R"], "0.99", "within R"),
        ("triangle", ["instance", "height"], lambda height: f"1.01*{height}", "too large a moment"),
        ("triangle", ["instance", "height"], "0.001", "too high at the start"),
        ("triangle", ["instance", "pieces", 0], ["0.9", "0.9"], "steeper than G"),
        ("triangle", ["instance", "pieces", 0], ["0", "1"], "out of range at the start"),
        ("triangle", ["instance", "pieces", 0], ["1", "0"], "out of range along the line"),
        ("triangle", ["instance", "laws", 0], lower_leaps, "stops above the line"),
        ("triangle", ["instance", "start", 1], lambda y: f"0.8*{y}", "out of range|too large a moment"),
        (
            "line",
            ["instance"],
            {"kind": "bounce", "height": "1", "first": 1, "last": 2},
            "does not end in time",
        ),
        (
            "line",
            ["instance"],
            {"kind": "bounce", "height": "0.3", "first": 1, "last": 2},
            "from a step to D",
        ),
        ("clipped", ["instance"], {"kind": "bounce", "height": "0.3", "first": 2, "last": 2}, "is clipped"),
        ("triangle", ["instance"], {"kind": "staircase", "dimension": 2, "chance": "2"}, "needs a dimension"),
    ],
)
def test_a_corrupted_certificate_is_rejected(corrupted, cell, keys, change, reason):
    with pytest.raises(Rejected, match=reason):
        corrupted(cell, keys, change)


def test_a_tilted_instance_counts_for_clipping_only_if_nothing_is_clipped(found):
    bracket = found("triangle")
    setting = bracket.ends.question.setting
    assert bracket.instance.gap(replace(setting, cap=Fraction(100))).overlaps(bracket.instance.gap(setting))
    with pytest.raises(Rejected, match="tilted set is clipped"):
        bracket.instance.gap(replace(setting, cap=setting.eta))


@pytest.mark.parametrize(
    ("keys", "change"),
    [(["version"], 2), (["instance"], None), (["instance", "cells"], 1.5), (["radial"], {"radii": [0, 1]})],
)
def test_a_file_of_the_wrong_shape_is_bad_input(corrupted, keys, change):
    with pytest.raises(InputError, match="is not a bracket") as raised:
        corrupted("line", keys, change)
    assert not isinstance(raised.value, Rejected)
