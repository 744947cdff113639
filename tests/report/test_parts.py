from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofs_checks.checking.results import Result
from proofs_checks.language.parser import parse
from proofs_checks.language.scope import Scope
from proofs_checks.language.terms import all_of
from proofs_checks.paper.entries import Stated, Statement
from proofs_checks.paper.reports.notation import presented
from proofs_checks.paper.reports.prose import prose
from proofs_checks.report.graph import maps
from proofs_checks.report.mathml import typeset
from tests.paper.ledger import ENTRIES

LONG = "+".join(f"a{index}" for index in range(20))


def pieces(text):
    return [fromstring(piece) for piece in typeset(parse(text)).split("<wbr>")]


def words(text):
    return ["".join(piece.itertext()) for piece in pieces(text)]


def test_a_line_may_break_before_an_operator_but_not_before_a_sign():
    assert words("-a + abs(b - c) <= -eta") == ["−a", "+|b−c|", "≤−η"]


def test_a_wide_bracket_breaks_and_keeps_its_exponent():
    *start, last = pieces(f"({LONG})**p")
    assert len(start) == 19 and "".join(last.find("msup").itertext()) == ")p"


def test_a_wide_fraction_is_bracketed_on_one_line():
    assert "".join(words(f"(({LONG})/(b + c))**2")) == f"((({LONG})/(b+c)))2"


def test_wide_cases_are_written_in_a_row():
    written = "".join(words(f"if({LONG} > {LONG}, b, c) + 1")).replace("\xa0", " ")
    assert written == f"(b,if {LONG}>{LONG};c,otherwise)+1"


@pytest.mark.parametrize(
    ("sentence", "html"),
    [
        ("T^(-(p-1)^2/p) eta_t", "T<sup>−(p−1)<sup>2</sup>/p</sup> η<sub>t</sub>"),
        ("x^(p/(2(p-1)))", "x<sup>p/(2(p−1))</sup>"),
        ("a <b> non-zero & p <= 2", "a &lt;b&gt; non-zero &amp; p ≤ 2"),
        ("see cone.ramp. Not cone.other", 'see <a href="#cone.ramp">cone.ramp</a>. Not cone.other'),
    ],
)
def test_prose(sentence, html):
    assert prose(sentence, {"cone.ramp"}) == html


def test_the_definitions_shown_give_back_the_claim_that_was_checked():
    abbreviating = [entry for entry in ENTRIES.values() if isinstance(entry, Stated) and entry.define]
    assert abbreviating
    for entry in abbreviating:
        shown = presented(entry)
        define = {str(each.args[0]): str(each.args[1]) for each in shown.definitions}
        scope = Scope().extend(**entry.declarations | {"define": define})
        for short, full in zip(vars(shown.claim).values(), vars(entry.claim).values(), strict=True):
            assert str(parse(str(all_of(*short)), scope)) == str(all_of(*full)), entry.id


def test_an_abbreviation_for_both_numbers_and_vectors_is_written_out():
    entry = Statement("a.b", "", "", "norm(twice(v)) >= q", vectors="v", define={"twice(y)": "2*y", "q": "0"})
    assert str(presented(entry).claim.links[0]) == "norm(2*v) >= 0"


@given(st.sets(st.sampled_from(list(combinations("abcdefgh", 2)))))
def test_a_map_has_the_fewest_arrows_that_imply_all_uses_and_no_lines_overlap(edges):
    uses = {name: tuple(sorted(used for user, used in edges if user == name)) for name in "abcdefgh"}
    drawn = maps([Result(id=name, statement="", uses=used) for name, used in uses.items()])
    arrows = [(stations[row].id, each.id) for stations in drawn for each in stations for row in each.users]
    paths = set(edges)
    for middle in "abcdefgh":
        paths |= {(a, d) for a, b in paths for c, d in paths if b == middle == c}
    assert sorted(arrows) == sorted(edges - {(a, d) for a, b in paths for c, d in paths if b == c})
    for stations in drawn:
        lines = [each for each in stations if each.users]
        assert all(each.row < min(each.users) for each in lines)
        assert all(a.lane != b.lane or max(a.users) <= b.row for a, b in combinations(lines, 2))


def test_a_map_has_only_the_errata_that_its_claims_repair():
    claims = [("theorem", ("lemma",), None), ("slip", (), "lemma"), ("aside", (), "remark")]
    (stations,) = maps([Result(id=name, statement="", uses=uses, repair=fix) for name, uses, fix in claims])
    assert [(each.id, each.users) for each in stations] == [("slip", (1,)), ("lemma", (2,)), ("theorem", ())]
