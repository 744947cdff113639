import json
import re
from dataclasses import replace

import pytest

from proofs_checks.checking.results import Verdict
from proofs_checks.paper.reports.page import paper_page
from proofs_checks.paper.verification import Verification

PHONE = {"width": 375, "height": 667}
THEOREM = "theorem.convex-weighted"


@pytest.fixture(scope="module")
def report(verification, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_text(paper_page(verification), encoding="utf-8")
    return path


def card(page, name):
    return page.locator(f'article[id="{name}"]')


def shown(page):
    return page.locator("article:visible").evaluate_all("cards => cards.map(card => card.id)")


def changed(verification, name, **fields):
    reviews = (
        replace(each, result=replace(each.result, **fields)) if each.result.id == name else each
        for each in verification.reviews
    )
    return Verification(tuple(reviews))


def words(verification):
    return " ".join(re.sub("<.*?>", "", paper_page(verification).partition("<header")[2]).split())


def test_the_first_screen_of_a_phone_has_the_three_answers(opened, report):
    page = opened(report, **PHONE)
    assert page.locator(".answer").all_inner_texts() == [
        "Yes, as reconstructed and repaired.",
        "3 printed statements cannot stand as written.",
        "Not for the rates: all survive.",
    ]
    assert page.locator(".answer").last.bounding_box()["y"] < PHONE["height"] - 40
    assert "our copy of the text" in page.inner_text("header")
    assert "Not counted: 1 repeat of an erratum, and 1 remark" in page.inner_text("header")
    assert "As printed" not in page.inner_text("main")


def test_the_answers_follow_the_verdicts_and_not_the_ledger(verification):
    unproved = words(changed(verification, THEOREM, verdict=Verdict.UNKNOWN, trusts=None))
    assert "Not all are proved. 0 of 1" in unproved and f"Not as expected: {THEOREM}" in unproved
    trusting = words(changed(verification, THEOREM, trusts=("z3",)))
    assert f"{THEOREM} takes 1 fact on trust" in trusting and "Taken on trust: z3." in trusting
    erratum = "cone.last-constant"
    unconfirmed = words(changed(verification, erratum, verdict=Verdict.UNKNOWN, witness=None))
    assert "2 printed statements" in unconfirmed and "all survive" in unconfirmed
    (slip,) = (each for each in verification.reviews if each.result.id == erratum)
    costly = replace(slip, entry=replace(slip.entry, rate_survives=False))
    assert "A rate changes in 1 of the 1" in words(Verification((costly,)))
    assert "the simulations broke" in words(Verification((), (), "the simulations broke"))


def test_errata_theorems_and_simulations_show_their_evidence(opened, report, verification):
    page = opened(report)
    erratum = card(page, "cone.last-constant").inner_text()
    for part in ("✗\xa0refuted", "0.445449359070170", "1/2", "cone.last-constant-repaired", "✓\xa0proved"):
        assert part in erratum

    (result,) = (each.result for each in verification.reviews if each.result.id == THEOREM)
    theorem = card(page, THEOREM)
    theorem.locator("summary").click()
    assert theorem.locator("dt").all_inner_texts() == list(result.assumes)
    assert theorem.locator("li > strong:visible").all_inner_texts() == [step.id for step in result.steps]
    assert theorem.locator("li:has(math)").count() == len(result.steps) > 5
    assert "Nothing is taken on trust" in theorem.inner_text()

    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 2
    assert re.search(r"seed 7.*hsgd-theory\s\d.*jax\s\d", page.inner_text("footer"), re.DOTALL)


def test_the_graph_has_the_uses_and_each_link_leads_somewhere(opened, report):
    page = opened(report)
    lines = page.locator("#graph a:has(path) title").all_text_contents()
    assert f"convex.recursion (proved) leads to {THEOREM}" in lines
    assert "convex.step-sign (refuted) leads to convex.pathwise-step" in lines
    targets = page.locator("a[href]").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    ids = page.locator("[id]").evaluate_all("all => all.map(each => '#' + each.id)")
    assert set(targets) <= set(ids) and len(set(ids)) == len(ids)


def test_the_filter_selects_by_section_and_verdict_and_gives_way_to_a_link(opened, report):
    page = opened(report)
    everything = shown(page)
    page.select_option("[name=verdict]", "violated")
    assert shown(page) == ["simulation-too-high"]
    page.select_option("[name=verdict]", "refuted")
    page.select_option("[name=section]", "3.2 Cone methods")
    assert shown(page) == ["cone.last-constant"]
    assert page.inner_text("output") == f"1 of {len(everything)} shown"
    card(page, "cone.last-constant").locator(".repair h4 a").click()
    assert shown(page) == everything and page.url.endswith("#cone.last-constant-repaired")


def test_formulas_wrap_on_a_phone_and_fit_on_paper(opened, report):
    page = opened(report, **PHONE)
    page.check("[name=proofs]")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    overflows = page.locator(".formula").evaluate_all(
        "all => all.map(each => each.scrollWidth > each.clientWidth)"
    )
    assert sum(overflows) < len(overflows) / 10

    page.set_viewport_size({"width": 670, "height": 1000})  # A4 within its margins
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 670
    assert not page.is_visible("#filter") and card(page, THEOREM).locator("li").first.is_visible()


def test_a_users_words_stay_text(hsgd, opened, tmp_path):
    name, note = (
        '"><img src=x> {{ 1 + 1 }}',
        "</p><script>document.title = 1</script> x_1^2 \\alpha\n\u202eend",
    )
    claims = tmp_path / "<b>mine.toml"
    claims.write_text(
        f"[[claim]]\nid = {json.dumps(name)}\nnote = {json.dumps(note)}\nstatement = 'x < x + 1 <= 1'\n"
        "assume = ['x in [1, 1]']\n"
        "[[claim]]\nstatement = 'x <b>bold</b>'\n"
        "[[claim]]\nstatement = '2a b <= a^2 + b^2'\n"
    )
    outcome = hsgd("check", claims, "--html", tmp_path / "mine.html", "--json")
    assert (outcome.status, len(outcome.json["claims"])) == (2, 3)
    page = opened(tmp_path / "mine.html", **PHONE)
    assert (page.title(), page.locator("img, b, main script").count()) == ("Checked claims", 0)
    assert page.inner_text(".answer") == "No: 2 of 3 are not."
    assert page.inner_text("#claim-1 bdi") == name
    assert page.inner_text(".note") == note.replace("\u202e", "\\u202e")
    assert page.locator(".link .badge").all_inner_texts() == ["✓\xa0proved", "✗\xa0refuted"]
    assert "x <b>bold</b>" in page.inner_text("#claim-2")
    assert page.locator("[name=section] option").all_text_contents() == ["All", str(claims)]


def test_a_users_page_says_which_names_are_integers(hsgd, tmp_path):
    assert hsgd("check", "-e", "n + 1 > n", "--integers", "n", "--html", tmp_path / "n.html").status == 0
    assert "n is an integer" in (tmp_path / "n.html").read_text(encoding="utf-8")


def test_verify_writes_the_page_and_says_that_it_is_a_part(hsgd, tmp_path):
    outcome = hsgd("verify", "convex.clip", "--html", tmp_path / "part.html", "--json")
    assert (outcome.status, outcome.json["claims"][0]["id"]) == (0, "convex.clip")
    page = (tmp_path / "part.html").read_text(encoding="utf-8")
    assert "only the ids that start with convex.clip" in page and "None was checked" in page


@pytest.mark.parametrize("command", [["verify"], ["check", "-e", "x <= x"]])
def test_a_page_that_cannot_be_written_is_refused(hsgd, tmp_path, command):
    outcome = hsgd(*command, "--html", tmp_path / "missing" / "report.html")
    assert (outcome.status, outcome.out) == (2, "") and "cannot write" in outcome.err


def test_a_forgotten_name_does_not_cost_a_claims_file(hsgd, tmp_path):
    first, second = tmp_path / "first.toml", tmp_path / "second.toml"
    for path in (first, second):
        path.write_text("[[claim]]\nstatement = 'x <= x'")
    assert hsgd("check", "--html", first, second).status == 2
    assert first.read_text() == second.read_text()
