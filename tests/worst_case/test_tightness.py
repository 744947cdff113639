"""The report's part on tightness."""

import re

import pytest

from proofs_checks.paper.reports.page import paper_page
from proofs_checks.paper.reports.tightness import Tightness, tightness
from proofs_checks.paper.verification import Verification
from simulations.reports.results import Estimate, Simulation, at_most


def simulated(name, bound, low):
    return Simulation("line", {"p": 1.5}, 8, 0, (at_most(bound, Estimate(2, low, 2.5), 3),), id=name)


def test_a_simulated_factor_comes_from_the_hardest_instance_and_is_rounded_up():
    runs = [
        simulated("easy", "minibatch", 0.5),
        simulated("hard", "minibatch", 1.4),
        simulated("no", "gap", 2),
    ]
    assert tightness(runs) == [Tightness("minibatch", {"1.5": "2.2"}, ("hard",))]
    assert tightness([simulated("blind", "minibatch", 0)]) == []


def test_the_page_has_certified_factors_for_the_convex_bounds():
    page = paper_page(Verification((), (simulated("rate", "convex", 1), simulated("b", "minibatch", 1))))
    part = page.partition('<section id="tightness">')[2].partition("</section>")[0]
    convex, sharp = (list(map(float, re.findall("<strong>(.*?)<", row))) for row in part.split("<dt>")[1:3])
    # At the paper's step the theorems' constants are these, and a bounce's is a little below 1.
    assert 2.284 < convex[0] < 3 and 1.609 < convex[1] < 1.7
    assert [one / other for one, other in zip(convex, sharp, strict=True)] == pytest.approx(
        [2.284 / 1.169, 1.609 / 1.045, 1], rel=0.01
    )
    assert convex[-1] == 1 and 'href="#simulation-b"' in part and 'href="#tightness"' in page
