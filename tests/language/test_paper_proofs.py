"""Each step of a paper's proof stands under the conditions that its authors meant."""

import pytest

from proofs_checks.language.papers import read_paper
from tests.language.small_papers import assumed, result, shown


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.tex").write_text(text, "utf-8")
        return read_paper(tmp_path / "a.tex")

    return read


@pytest.mark.parametrize(
    ("proof", "step", "is_doubted"),
    [
        ("By Young's inequality with $s>0$, $$2a<s+a^2/s.$$", "forall s: s > 0 => 2*a < s + a**2/s", False),
        ("There is $c$ with $$a^2<c.$$ Thus $$c>0.$$", "c > 0", True),
        ("Either $$a<1$$ or $$a>0.$$", "a > 0", True),
    ],
)
def test_a_step_is_not_read_as_claiming_more_than_its_sentence(read, proof, step, is_doubted):
    goal = read(result("$$a>0$$", proof=proof)).goals[-2]
    assert (shown([goal]), bool(goal.unread)) == ([step], is_doubted)


@pytest.mark.parametrize(
    ("proof", "conditions"),
    [
        ("If $a>1$ then $$a<2$$ If not, $$a<3$$", ["a > 1", "a <= 1"]),
        ("Suppose $a>1$. Then $$a<2$$ Otherwise $$a<3$$", ["a > 1", "a <= 1"]),
        ("Suppose $a>1$. Then $$a<2$$ In general, $$a<3$$", ["a > 1", ""]),
        ("Suppose $a>1$. Then $$a<2$$ Now suppose $a<0$. Then $$a<3$$", ["a > 1", "a < 0"]),
        ("If $a>1$ then $$a<2$$ and if $a<0$ then $$a<3$$", ["a > 1", "a < 0"]),
        ("We have $$a<2$$ if $a>1$, and $$a<3$$ if $a<0$. So $$a<4$$", ["a > 1", "a < 0", ""]),
        (r"We have $$a<2 \quad\text{if } a>1$$", ["a > 1"]),
        ("Suppose for contradiction that $a>1$. So $$a<2$$ This is absurd. So $$a<3$$", ["a > 1", ""]),
        ("Let $a=1$. Then $$a<2$$ For the induction step, $$a<3$$", ["a == 1", ""]),
        ("We do not assume $a>1$. We have $$a<2$$", [""]),
        ("By assumption $a>1$, so $$a<2$$", [""]),
        ("For $a=1$ it is clear. We have $$a<2$$", ["a != 1"]),
        ("Suppose $a>1$. In this case, $$a<2$$ Hence $$a<3$$", ["a > 1", "a > 1"]),
        ("In the convex case, $$a<2$$ If this happens, $$a<3$$", ["", ""]),
        ("By the smoothness assumption, $a>1$. Hence $$a<2$$", [""]),
        ("Fix $t$, and use $a>1$. Let $b$ be arbitrary; $a>2$ by convexity. Hence $$a<2$$", [""]),
        ("Suppose $a>1$. Then $$a<2$$\n\nIf $a<1$, then $$a<3$$", ["a > 1", "a < 1"]),
        ("If $a=0$, we are finished. So let $a>0$. Then $$a<2$$", ["a > 0"]),
        ("If $a=0$, both sides vanish. Dividing, $$a<2$$", [""]),
        ("For $n=1$ the claim holds. For larger values, $$n<2$$", [""]),
        ("Assume $a=0$. Then $$a<2$$ We turn to the general case. We have $$a<3$$", ["a == 0", ""]),
        ("Case 1: $a>1$. Then $$a<2$$\n\nPutting everything together, $$a<3$$", ["a > 1", ""]),
        ("We have $$a<2$$ with equality when $a=1$. So $$a<3$$", ["", ""]),
        ("The proof is complete if $a<2$. Indeed, $$a<2$$", [""]),
        ("Consider first $a>1$. Then $$a<2$$ Next, consider $a<1$. Then $$a<3$$", ["a > 1", "a < 1"]),
        (r"\begin{description}\item[Case $a\ge1$.] We have $$a<2$$\end{description}", ["a >= 1"]),
        ("If $a>1$, the claim is trivial. Otherwise, we have $$a<2$$", ["a <= 1"]),
        ("Suppose $a>1$. Otherwise there is nothing to prove. Then $$a<2$$", ["a > 1"]),
        ("If $a>1$, then $$a<2$$ and otherwise $$a<3$$", ["a > 1", "a <= 1"]),
        ("If $a>1$, the second term is small. Hence $$a<2$$", ["a > 1"]),
        ("Case 2: $a>1$. As in the previous case, $$a<2$$", ["a > 1"]),
        ("Case 1: $a>1$. Case 1a: $a<5$. Then $$a<2$$", ["a > 1 and a < 5"]),
        ("Suppose $a>1$. Recall that in general this is so. Then $$a<2$$", ["a > 1"]),
        ("Suppose $a>1$. Then $$a<2$$ This completes the induction. So $$a<3$$", ["a > 1", ""]),
        ("Taking $a=1$, we get $$a<2$$ Now let $a$ be arbitrary. Then $$a<3$$", ["a == 1", ""]),
        ("For $t=0$, we have $$t<2$$ For $t>1$, we have $$t<3$$", ["t == 0", "t > 1"]),
        (r"Assume $b_s<1$ for all $s\le 5$. Then $$a<2$$", ["(forall s: s <= 5 => b_s < 1)"]),
        ("WLOG $a>1$. Then $$a<2$$", ["a > 1"]),
        ("We have $$a<2$$ as long as $a<1$.", ["a < 1"]),
        ("Choosing $$a=1$$ we obtain $$a<2$$", ["a == 1"]),
        ("Plugging in $a=1$ gives $$a<2$$", ["a == 1"]),
        ("Let $c>0$ and define $b=a+c$. Then $$b>a$$", ["c > 0"]),
        (
            r"For $s>0$ we have $$a<s$$ while for $s<0$ we have $$s<a$$",
            ["forall s: s > 0", "forall s: s < 0"],
        ),
    ],
)
def test_a_condition_in_a_proof_ends_with_its_case(read, proof, conditions):
    *steps, _ = read(result("$$a>0$$", proof=proof)).goals
    assert [each.rpartition(" => ")[0] for each in shown(steps)] == conditions


@pytest.mark.parametrize(
    ("proof", "leans"),
    [
        ("Suppose $a>1$. Then $$a<2$$ Hence $$a<3$$", False),
        ("Case 1: $a>1$. Then $$a<2$$\n\nAlso $$a<3$$\n\nCase 2 is similar.", False),
        ("Case 2: $a>1$. Then $$a<2$$\n\nTo sum up, $$a<3$$", True),
        ("Suppose $a>1$. Then $$a<2$$\n\nAs for the rest, $$a<3$$", True),
        ("(i) Assume $a>1$. Then $$a<2$$ This is all. (ii) We have $$a<3$$", True),
        ("Taking $a=1$, we get $$a<2$$\n\nBy convexity, $$a<3$$", True),
        ("If $a>1$, then $$a<2$$ If $a$ is negative, then $$a<3$$", True),
    ],
)
def test_a_step_leans_on_a_condition_whose_end_is_unclear(read, proof, leans):
    first, second, _ = read(result("$$a>0$$", proof=proof)).goals
    assert (first.leans_on, bool(second.leans_on)) == ((), leans)


@pytest.mark.parametrize(
    ("proof", "is_held_back"),
    [
        (r"We have $$a+1=\underbrace{a}_{=:b}+\underbrace{1}_{T_2}$$ So $$b<T_2$$", False),
        ("Letting $b=2a$, we get $$b<1$$", False),
        ("Since $a<5$, we get $$a<1$$", False),
        ("Denote by $M$ the larger one. Then $$M<1$$", True),
        ("Recall Young's inequality $$a<c+1/c$$", True),
        ("Using $a=1/2$, we get $$a<1$$", True),
        ("First, $a<0$: $$a<1$$", True),
        ("If $a<1$, then $$a<2$$\n\nMultiplying, $$a^2<a$$", True),
        ("If $a<1$ and $a>0$, then $$a<2$$ Otherwise $$a^2>a$$", True),
    ],
)
def test_a_step_with_a_name_or_a_case_that_was_missed_is_not_accused(read, proof, is_held_back):
    step = read(result("$$a>0$$", proof=proof)).goals[-2]
    assert any(each.kind == "definition" for each in step.unread) == is_held_back


@pytest.mark.parametrize(
    ("proof", "hypotheses"),
    [
        (r"\begin{proof}[Proof of Theorem 1]", ["a > 1"]),
        (r"\begin{proof}[Proof of Theorem 2]", ["a > 2"]),
        (r"\begin{proof}[Proof of Theorem 3.1]", []),
        (r"\begin{proof} (of Theorem \ref{one})", ["a > 1"]),
        (r"We now prove Theorem \ref{one}. \begin{proof}", ["a > 1"]),
        (r"\begin{proof}[Proof of Theorems \ref{one} and \ref{two}]", []),
    ],
)
def test_a_proof_has_the_hypotheses_of_the_result_that_it_names(read, proof, hypotheses):
    theorems = (
        rf"\begin{{theorem}}\label{{{label}}} Let $a>{bound}$. Then $a>0$. \end{{theorem}}"
        for bound, label in enumerate(("one", "two"), 1)
    )
    goals = read(f"{''.join(theorems)} {proof} $$a>7$$ \\end{{proof}}").goals
    assert [assumed(each) for each in goals if each.kind == "step"] == [hypotheses]


@pytest.mark.parametrize(
    ("words", "offered"), [("Clear.", {"a": [], "b": ["a"]}), (r"By \ref{b}.", {"a": ["b"], "b": []})]
)
def test_a_proof_may_use_a_lemma_that_is_proved_later_but_not_in_a_circle(read, words, offered):
    text = "".join(rf"\begin{{lemma}}\label{{{x}}} ${x}^2\ge0$ \end{{lemma}}" for x in "ab")
    text += r"\begin{proof}[Proof of \ref{b}] See \ref{a}. \end{proof}"
    text += rf"\begin{{proof}}[Proof of \ref{{a}}] {words} \end{{proof}}"
    assert {goal.label: [each.label for each in goal.context] for goal in read(text).goals} == offered


@pytest.mark.parametrize(("before", "leans"), [("Let $b>0$.", False), ("Let $0<b<1$.", True)])
def test_a_step_for_any_value_leans_on_the_bounds_of_the_setting(read, before, leans):
    assert bool(read(result("$$a>0$$", before, proof="For any $b>0$, $$b^2<b$$")).goals[0].leans_on) == leans


def test_a_step_under_too_many_conditions_costs_that_step(read):
    proof = "".join(f"If $a={n}$, there is nothing to prove. " for n in range(25)) + "So $$a>1$$"
    document = read(result("$$a>0$$", proof=proof))
    assert (shown(document.goals), len(document.faults)) == (["a > 0"], 1)


@pytest.mark.parametrize(
    ("display", "claims"),
    [
        (r"\begin{gather} a \le b \\ -a \le b \end{gather}", ["a <= b", "-a <= b"]),
        (r"\[ a \le b \hspace{1cm} (3) \]", ["a <= b"]),
        (r"\begin{align} a &= b & b &= 1 \\ &\le 2 & &\ge 0 \end{align}", ["a == b", "b == 1"]),
    ],
)
def test_rows_and_columns_are_not_spliced(read, display, claims):
    assert shown(read(result("$$a>b$$", proof=display)).goals[:-1]) == claims
