import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from proofs_checks.paper.verification import verify
from simulations.reports.results import Curve, Estimate, Panel, Simulation, at_most

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def verification():
    """A part of the paper with an entry of each kind. Made-up simulations spare the loading of JAX."""
    theorem = ["theorem.convex-weighted", "convex.recursion", "convex.at-the-minimiser", "holder.expansion"]
    errata = [
        "convex.step-sign",
        "convex.pathwise-step",
        "minibatch.telescoped",
        "cone.last-constant",
        "strongly-convex.uniform",
        "minibatch.lower-curvature",
    ]
    gap, curve = Estimate(2, 1.5, 2.5), Curve("observed", (1, 2), (3, 2))
    plotted = Simulation("cone", {"p": 1.5}, 8, 7, (at_most("gap", gap, 3),), id="within")
    violated = replace(plotted, checks=(at_most("gap", gap, 1),), id="too-high").expecting("violated")
    plotted = replace(plotted, panels=(Panel("Gap", "T", "gap", (curve,)),))
    return replace(verify([*theorem, *errata], simulate=False), simulations=(plotted, violated))


@pytest.fixture(scope="module")
def browser():
    if (chromium := shutil.which("chromium")) is None:
        pytest.skip("Chromium is not on the PATH, so the HTML report is not tested in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def opened(browser):
    """Opens a file. The test fails if the page then asks for anything else, or complains."""
    troubles, context = [], browser.new_context(offline=True)

    def open_page(path, width=1100, height=800):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert troubles == []
