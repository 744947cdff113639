"""A proof in a few lines: its ideas, without the bookkeeping. The certificate has every step."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten

from proofs_checks.kernel.algebra import Algebra
from proofs_checks.kernel.calculus import derivative
from proofs_checks.kernel.certificate import decode
from proofs_checks.kernel.facts import Step, apply_rule
from proofs_checks.kernel.rules import AXIOMS, Goal, instance
from proofs_checks.language.neaten import neatened
from proofs_checks.language.terms import FALSE, RELATIONS, Term, conjuncts, negate, subterms
from proofs_checks.verify.verdicts import Derivation

MAX_LINES = 20
_LONGEST_FORMULA = 240
_REASONS = {
    **dict.fromkeys(("bernoulli_concave", "bernoulli_convex"), "Bernoulli's inequality"),
    **dict.fromkeys(("take_log", "drop_log"), "the monotonicity of log"),
    **dict.fromkeys(("sum_last", "sum_reflect"), "rearranging the sum"),
    **dict.fromkeys(("gamma_values", "angle_values"), "known values"),
    "take_power": "taking a power",
    "log_tangent": "the tangent of log",
    "cauchy_schwarz": "Cauchy-Schwarz",
    "congruence": "substitution",
    "integer_gap": "the gap between integers",
    "alternation": "the powers of -1",
    "enclosure": "interval arithmetic",
    "gamma_recurrence": "Gamma's recurrence",
    "gamma_log_convex": "Gamma's log-convexity",
    "sum_up": "comparing term by term",
    "expect": "taking expectations",
    "tower": "the tower property",
    "use": "what is known",
}

Line = tuple[int, str]  # how deep, and the words
Branch = tuple[Goal, Step]


def told(derivation: Derivation) -> list[str]:
    """A proof that the kernel has accepted."""
    return narrate(derivation.formula, decode(derivation.proof), *derivation.premises)


def narrate(formula: Term, step: Step, *hypotheses: Term, most: int = MAX_LINES) -> list[str]:
    """As many levels of the proof as fit in `most` lines."""
    lines = [line for line, _ in groupby(_told(Goal(Algebra().assuming(*hypotheses), formula), step, 1))]
    deepest = max(sorted(depth for depth, _ in lines)[most] - 1, 1) if len(lines) > most else len(lines)
    shown = [
        "  " * depth + words + " ..." * (depth == deepest and words.endswith(":"))
        for depth, words in lines
        if depth <= deepest
    ]
    if len(shown) > most:
        shown[most - 2 : -1] = ["  ..."]
    return shown + ["  The certificate has the steps that are left out."] * (len(lines) > most)


def _shown(term: Term) -> str:
    return shorten(str(neatened(term)), _LONGEST_FORMULA, placeholder=" [...]")


def _branches(goal: Goal, step: Step) -> list[Branch]:
    return list(zip(apply_rule(goal, step.rule, *step.args), step.children, strict=True))


def _is_routine(step: Step) -> bool:
    return step.rule not in (*AXIOMS, "use", "solver") and all(map(_is_routine, step.children))


def _told(goal: Goal, step: Step, depth: int) -> Iterator[Line]:
    branches = _branches(goal, step)
    match step.rule:
        case "normalise" | "split" if not branches:
            yield depth, _closing(goal)
        case "contradict" if step.children[0].rule == "normalise":
            yield depth, _closing(goal)
        case "combine":
            yield depth, _combination(goal, step.args[0])
        case "solver":
            yield depth, f"z3 finds that these cannot all hold: {', '.join(map(_shown, step.args))}."
        case "cases" | "either":
            formula = step.args[0]
            cases = formula.args if step.rule == "either" else (formula, negate(formula))
            for case, branch in zip(cases, branches, strict=True):
                yield depth, f"If {_shown(case)}:"
                yield from _told(*branch, depth + 1)
        case "have" if step.children[1].rule == "normalise" and not _is_routine(step.children[0]):
            yield depth, f"It is enough to show that {_shown(step.args[0])}."
            yield from _told(*branches[0], depth)
        case _:
            yield from _opening(goal, step, branches, depth)
            yield from _told(*branches[-1], depth)


def _opening(goal: Goal, step: Step, branches: list[Branch], depth: int) -> Iterator[Line]:
    """What a rule establishes before the proof goes on with its last goal."""
    match step.rule, step.args:
        case "contradict", _ if goal.formula is not FALSE:
            yield depth, f"Suppose instead that {_shown(negate(goal.formula))}."
        case "have", (formula,) if not _is_routine(step.children[0]):
            yield depth, f"First, {_shown(formula)}:"
            yield from _told(*branches[0], depth + 1)
        case "have", (formula,) if step.children[1].rule != "rewrite":
            yield depth, f"By algebra, {_shown(formula)}."
        case "induction", (formula, n, start):
            yield depth, f"By induction on {n} from {_shown(start)}, {_shown(formula)}."
            yield from _side_conditions(branches[:-1], depth + 1)
        case "monotone", (order, x, f):
            ends = " to ".join(map(_shown, order.args))
            slope = f"{_shown(derivative(f, x))} {'>' if order.op == '<' else '>='} 0"
            yield depth, f"As {x} goes from {ends}, {_shown(f)} rises: its derivative is {slope}."
            yield from _side_conditions(branches[:-1], depth + 1)
        case rule, args if rule == "use" or rule in AXIOMS:
            stated = instance(args[0], args[1:])[1] if rule == "use" else AXIOMS[rule](*args)
            conclusion = stated.args[1] if stated.op == "implies" else stated
            # What a known fact says comes after the conditions under which it is defined.
            conclusion = conjuncts(conclusion)[-1] if rule == "use" and conclusion.args else conclusion
            yield depth, f"By {_REASONS.get(rule, rule.replace('_', ' '))}, {_shown(conclusion)}."
            yield from _side_conditions(branches[:-1], depth + 1)
        case "split", _:
            yield from _side_conditions(branches[:-1], depth)


def _side_conditions(branches: list[Branch], depth: int) -> Iterator[Line]:
    """Only those that take an idea."""
    for goal, step in branches:
        if step.rule in ("split", "introduce"):
            yield from _side_conditions(_branches(goal, step), depth)
        elif not _is_routine(step):
            yield depth, f"We need {_shown(goal.formula)}:"
            yield from _told(goal, step, depth + 1)


def _closing(goal: Goal) -> str:
    if goal.formula is FALSE:
        return "By algebra, that is a contradiction."
    return f"By algebra, {_shown((conjuncts(goal.formula) or [goal.formula])[-1])}."


def _combination(goal: Goal, combination: Term) -> str:
    if len(written := _shown(combination)) <= _LONGEST_FORMULA / 2:
        return f"Then the signs keep {written} from 0, yet it expands to 0: a contradiction."
    parts = set(subterms(combination))
    relations = (each for each in goal.algebra.hypotheses if each.op in RELATIONS)
    used = [_shown(each) for each in relations if each.args[0] - each.args[1] in parts]
    return f"Multiples of {', '.join([*used, 'squares'])} and known signs add up to 0 > 0: a contradiction."
