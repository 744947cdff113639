"""What it means that a function or a set is of a class. The file is trusted: these formulas are assumed.

In a formula, {F} is the function or the set, {c} the class's constant, and {y} and {z} are any two vectors.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Class:
    """`words` is a pattern for what follows 'is', in which C stands for the constant."""

    topic: str
    words: str
    formulas: tuple[str, ...]


CLASSES = (
    Class(
        "set",
        "(non-?empty,? )?(closed,? (and )?convex|convex,? (and )?closed) sets?",
        (
            "proj_{F}({y}) in {F} for all {y}",
            "<{y} - proj_{F}({y}), {z} - proj_{F}({y})> <= 0 for all {y}, {z} with {z} in {F}",
        ),
    ),
    Class(
        "convex",
        "convex",
        ("{F}({z}) >= {F}({y}) + <∇{F}({y}), {z} - {y}> for all {y}, {z}",),
    ),
    Class(
        "concave",
        "concave",
        ("{F}({z}) <= {F}({y}) + <∇{F}({y}), {z} - {y}> for all {y}, {z}",),
    ),
    Class(
        "strongly convex",
        "C-strongly[ -]convex",
        ("{F}({z}) >= {F}({y}) + <∇{F}({y}), {z} - {y}> + ({c}/2)*|{z} - {y}|^2 for all {y}, {z}",),
    ),
    Class(
        "weakly convex",
        "C-weakly[ -]convex",
        ("{F}({z}) >= {F}({y}) + <∇{F}({y}), {z} - {y}> - ({c}/2)*|{z} - {y}|^2 for all {y}, {z}",),
    ),
    # The last two formulas follow from the first for a true gradient, and they are what makes ∇F one.
    Class(
        "smooth",
        "C-smooth",
        (
            "|∇{F}({y}) - ∇{F}({z})| <= {c}*|{y} - {z}| for all {y}, {z}",
            "{F}({z}) <= {F}({y}) + <∇{F}({y}), {z} - {y}> + ({c}/2)*|{z} - {y}|^2 for all {y}, {z}",
            "{F}({z}) >= {F}({y}) + <∇{F}({y}), {z} - {y}> - ({c}/2)*|{z} - {y}|^2 for all {y}, {z}",
        ),
    ),
    # The second formula holds for every gradient and subgradient of such a function.
    Class(
        "Lipschitz",
        "C-Lipschitz( continuous)?",
        (
            "abs({F}({y}) - {F}({z})) <= {c}*norm({y} - {z}) for all {y}, {z}",
            "|∇{F}({y})| <= {c} for all {y}",
        ),
    ),
)
KNOWN = "convex, concave, mu-strongly convex, rho-weakly convex, L-smooth, G-Lipschitz, a closed convex set"
