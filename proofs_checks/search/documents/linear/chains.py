"""What a chain says of its two ends. Unlike its links, that can be squared, or multiplied by a factor."""

from collections.abc import Iterable, Iterator
from functools import partial

from proofs_checks.language.document import Sentence
from proofs_checks.language.terms import ONE, Term
from proofs_checks.search.documents.facts.known import Known
from proofs_checks.search.documents.facts.scope import Scope
from proofs_checks.search.documents.linear.offers import Offer


class Chains:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._places: dict[Offer, int] = {}

    def add(self, link: Offer, line: Sentence) -> None:
        if line in (context := self._scope.work.sentence.context) and link.relation.args[0].is_scalar:
            self._places[link] = context.index(line)

    def _chains(self) -> Iterable[list[Offer]]:
        """The links may have been found in any order."""
        by_end: dict[tuple[Term, int], list[Offer]] = {}
        for link, place in sorted(self._places.items(), key=lambda item: item[1]):
            left, right = link.relation.args
            is_next = len(_directions([*by_end.get((left, place - 1), []), link])) <= 1
            by_end[right, place] = [*(by_end.pop((left, place - 1), []) if is_next else []), link]
        return by_end.values()

    def ends(self) -> Iterator[Offer]:
        for chain in [each for each in self._chains() if len(each) > 1]:
            op = min((link.relation.op for link in chain), key=lambda op: (len(op), op == "=="))
            relation = Term(op, (chain[0].relation.args[0], chain[-1].relation.args[1]))
            cost = sum(link.cost for link in chain) + 0.1
            yield Offer(relation, partial(self._joined, relation, chain), cost, chain[-1].clause)

    def _joined(self, relation: Term, chain: list[Offer]) -> Known:
        weighted = [
            (-ONE if link.relation.op == "==" and relation.op[0] == "<" else ONE, link.justify())
            for link in chain
        ]
        return (self._scope.equal_by if relation.op == "==" else self._scope.follows)(relation, *weighted)


def _directions(chain: list[Offer]) -> set[str]:
    return {link.relation.op[0] for link in chain} - {"="}
