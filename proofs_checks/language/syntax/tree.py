"""The syntax tree of a formula, which records what was typed and where."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from proofs_checks.language.errors import Misreading
from proofs_checks.language.names import subscripted


@dataclass(slots=True, eq=False)
class Node:
    """
    Attributes:
        text: A name, a number, an operator or an opening bracket.
        signs: What stands between the `args`; an empty sign is a product with no operator.
        indices: The subscripts of a name, call or mean, or the names that a quantifier or a range binds.
        doubt: What to say if this name is never plainly used as a variable.
    """

    kind: str
    start: int
    end: int
    text: str = ""
    args: tuple[Node, ...] = ()
    signs: tuple[str, ...] = ()
    indices: tuple[Node, ...] = ()
    doubt: str = ""

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.args[::-1]
            waiting += node.indices

    def source(self, text: str) -> str:
        return text[self.start : self.end]

    def open_ranges(self) -> Iterator[Node]:
        """The ranges such as `sum_{t=1}^T ...` that end with this node, with no bracket to close them."""
        node = self
        while node.kind in ("product", "signed") or (node.kind == "range" and not node.signs):
            if node.kind == "range":
                yield node
            node = node.args[0 if node.kind == "range" else -1]

    def normed(self) -> Node | None:
        """What stands between double bars."""
        inside = self.args[0]
        if (
            inside.kind == "bars"
            and (inside.start, inside.text) == (self.start + 1, "|")
            and self.text == "|"
        ):
            return inside.args[0]
        return inside if self.text == "‖" else None

    def as_indexed(self) -> Node | None:
        """This name or call as a term of a sequence, if it has a subscript."""
        if self.indices:
            return self
        if (parts := subscripted(self.text)) is None:
            return None
        index = Node("number" if parts[1].isdigit() else "name", self.start, self.end, parts[1])
        return Node(self.kind, self.start, self.end, parts[0], self.args, indices=(index,))


def said_of(name: Node, relation: Node) -> Node:
    """In `a, b > 0`, the relation for `a`."""
    if relation.kind not in ("chain", "interval", "element", "span") or relation.args[0].kind != "name":
        raise Misreading(name.start, "write one relation for each name in this list")
    return Node(
        relation.kind, relation.start, relation.end, relation.text, (name, *relation.args[1:]), relation.signs
    )
