"""The check of the paper as a page for a referee."""

from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from io import BytesIO
from typing import TYPE_CHECKING

from proofs_checks.language.sorts import declarations
from proofs_checks.paper.entries import Counterexample
from proofs_checks.paper.reports.notation import abbreviated, presented
from proofs_checks.paper.reports.prose import prose
from proofs_checks.paper.reports.tightness import tightness
from proofs_checks.paper.reports.wording import ORIGINS, Failures, judgement, origins
from proofs_checks.paper.verification import Verification
from proofs_checks.report import graph
from proofs_checks.report.page import rendered, versions
from simulations.reports.results import Simulation, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def paper_page(verification: Verification, prefixes: Sequence[str] = (), searched: bool = False) -> str:
    """`prefixes` and `searched` say how the verification was made."""
    reviews = verification.reviews
    theorems = [each for each in reviews if each.entry.is_headline]
    results = {each.result.id: each.result for each in reviews}
    return rendered(
        "paper.html",
        __package__,
        verification=verification,
        prefixes=prefixes,
        searched=searched,
        results=results,
        theorems=theorems,
        failures=Failures.among(reviews),
        found=Failures.confirmed(reviews),
        judgement=judgement,
        origins=origins,
        meanings=ORIGINS,
        others=[
            each for each in reviews if not (each.entry.is_headline or isinstance(each.entry, Counterexample))
        ],
        maps=graph.maps(list(results.values())),
        versions=versions("sympy", "jax", "numpy"),
        prose=partial(prose, anchors=results),
        presented=presented,
        declarations=declarations,
        abbreviated=abbreviated,
        tightness=tightness(verification.simulations),
        overview=_overview,
        plots=_plots,
        written=written,
    )


def _overview(simulations: Sequence[Simulation]) -> str:
    from simulations.plots import checks_figure

    return _embedded(checks_figure(simulations))


def _plots(simulation: Simulation) -> list[tuple[str, str]]:
    """A description and an image of each panel by itself, so that a phone can stack them."""
    from simulations.plots import figure

    return [
        (f"{panel.title}: {panel.y_label} against {panel.x_label}", _embedded(figure([panel])))
        for panel in simulation.panels
    ]


def _embedded(figure: "Figure") -> str:
    image = BytesIO()
    figure.savefig(image, format="svg")
    return f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}"
