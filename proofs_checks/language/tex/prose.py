"""What the sentences of a paper assume, define and claim.

To take a claim for a hypothesis would make a false line `proved`, so only plain wording brings one in. All
else that may be in force becomes a doubt, under which no line is called refuted.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from proofs_checks.language.document import Kind
from proofs_checks.language.limits import MAX_CHARACTERS
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece
from proofs_checks.language.tex.habits import Habits
from proofs_checks.language.tex.phrases import NAME, Phrase, Quantifier, as_quantifier, minimiser
from proofs_checks.language.tex.setting import (
    INDEX_LETTERS,
    Said,
    Setting,
    doubt,
    guess,
    subscripts,
    with_notes,
)
from proofs_checks.language.tex.structure import Word

_HEAD = re.compile(rf"{NAME}(?:_[A-Za-z0-9]+)*(?:_\{{[^{{}}]*\}})?'*(\([A-Za-z](?:, [A-Za-z]+)*\))?")


class Prose:
    """Reads sentences into `setting`."""

    def __init__(self, setting: Setting, habits: Habits) -> None:
        self.setting, self._habits = setting, habits
        self.own: dict[str, Quantifier] = {}  # the quantifiers of the sentence at hand

    def running(self, phrase: Phrase, role: str) -> None:
        setting, is_assumption = self.setting, role == "assumption"
        is_hedged = phrase.has(
            r"if|when|unless|either|or|with probability(?! one)" if is_assumption else wording.HEDGES
        )
        count, inference = len(setting.facts), re.search(rf"\b({wording.INFERS})\b", phrase.words)
        end = 0 if is_hedged else inference.start() if inference and not is_assumption else len(phrase.words)
        self.quantify(phrase, keeps=False)
        is_supposed = is_assumption or phrase.has(wording.SUPPOSES, 0, end)
        self.declare(phrase, end if is_supposed else 0, end)
        for piece in (each for each in phrase.relations if phrase.place(each) < end):
            is_update = re.fullmatch(r"\w+_\{\w+\+1\}", piece.sides[0].text) and piece.is_display
            is_defined = (
                piece.signs[0].text == ":="
                or is_update
                or role in ("definition", "algorithm")
                or phrase.has(wording.DEFINES, 0, end)
            )
            is_simple = (
                not re.search(r"[\[(‖<]\S|_[a-z{](?![a-z])", re.sub(r"[/*]\(", "", piece.text))
                and not piece.is_display
            )
            is_read = is_defined and (not is_assumption or self.is_new(piece)) and self.define(piece, phrase)
            if not is_read and (is_supposed or (is_simple and phrase.has(wording.RESTRICTS, 0, end))):
                self.assume(piece, phrase)
        is_setting = is_assumption or phrase.has(
            rf"{wording.SUPPOSES}|throughout|always|all \w+ (?:below )?are"
        )
        is_idle = len(setting.facts) == count and not phrase.used and (phrase.pieces or is_setting)
        if ((phrase.pieces or is_setting) and not phrase.is_wholly_read()) or (is_idle and phrase.relations):
            setting.doubts.append(doubt(phrase))
        for piece in (each for each in phrase.used if each.signs):
            setting.seen |= setting.names.free(piece.text) - self.own.keys()

    def quantify(self, phrase: Phrase, keeps: bool) -> None:
        """Finds the quantifiers of a sentence. An index with a range beside a formula is one too."""
        found = list(phrase.quantifiers())
        texts = " ".join(piece.text for piece in phrase.pieces)
        for piece in phrase.relations:
            each = as_quantifier(piece)
            is_index = (
                each
                and each.name.islower()
                and (each.name in subscripts(texts) or each.name in self.setting.clocks)
            )
            is_case = (
                phrase.has("if|when|case|suppose|assume|since|because", 0, phrase.place(piece)) and keeps
            )
            if (
                each
                and is_index
                and not is_case
                and each.name in INDEX_LETTERS
                and not self.setting.is_parameter(each.name)
            ):
                found.append(each)
                phrase.used.add(piece)
        self.own = {}
        for each in found:
            is_index = each.name in subscripts(texts) or each.name in self.setting.clocks
            if each.piece and each.piece.sides[-1].text.startswith("@"):
                self.sort(each.piece, phrase, is_bound=True)
            if each.text == f"all {each.name}" and (is_index or each.name in ("t", "k")):
                each = replace(each, text=self.setting.steps(each.name, texts))
            elif is_index and not keeps and each.name.islower():
                self.setting.clocks.setdefault(each.name, each.text)
            self.own[each.name] = each
        if keeps:
            self.setting.quantifiers.update(self.own)

    def declare(self, phrase: Phrase, supposed: int, end: int) -> None:
        """Reads sorts and draws before `end`, and what the words assume before `supposed`."""
        for piece in phrase.relations:
            if piece.sides[-1].text.startswith("@") and phrase.place(piece) < end:
                self.sort(piece, phrase)
        for name, words in phrase.classes(supposed):
            self._say(
                "assumption", f"Assume {name} is {words}", phrase, head=name * ("set" in words), about=name
            )
        for text in phrase.properties(supposed):
            self._say("assumption", text, phrase, about=text.removeprefix("Assume "))
        for term in phrase.drawn() if end else ():
            if _HEAD.fullmatch(term) and "(" not in term and "{" not in term and not re.search(r"_\d", term):
                self._say("assumption", f"Draw {term}", phrase, head=term, about=term)

    def sort(self, piece: Piece, phrase: Phrase, is_bound: bool = False) -> None:
        name, space = piece.sides[0].text, piece.sides[-1].text
        if len(piece.sides) > 2 or not _HEAD.fullmatch(name) or space == "@matrices":
            return
        phrase.used.add(piece)
        if space in ("@vectors", "@naturals", "@integers", "@counts") and piece.signs[0].text == "in":
            self.setting.add(
                Said("assumption", f"{'Vectors' if space == '@vectors' else 'Integers'} {name}", phrase.span)
            )
        if space in ("@naturals", "@counts") and not is_bound:
            self._say("assumption", f"Assume {name} >= {int(space == '@naturals')}", phrase, about=name)
        if space == "@naturals":
            self.setting.doubts.append(guess(phrase.span, "the natural numbers are read as starting at 1"))

    def _say(
        self, kind: Kind, text: str, phrase: Phrase, about: str, head: str = "", piece: Piece | None = None
    ) -> None:
        span = piece.span if piece else phrase.span
        headers, guesses = self.setting.quantified(about, self.own, span)
        said = Said(
            kind, headers + text, span, head, doubt(phrase).text, _label(piece.labels) if piece else ""
        )
        self.setting.add(with_notes(said, [piece] if piece else [], guesses))

    def assume(self, piece: Piece, phrase: Phrase) -> None:
        if not piece.fault and not self._name_minimum(piece, phrase) and "@" not in piece.text:
            phrase.used.add(piece)
            label = f"({_label(piece.labels)}): " * bool(piece.labels)
            self._say("assumption", f"Assume {label}{_formula(piece)}", phrase, piece.text, piece=piece)

    def _name_minimum(self, piece: Piece, phrase: Phrase) -> bool:
        """`x^* = argmin f`, and `f^* = min f`, which is read only as a lower bound."""
        match = re.fullmatch(r"(\w+|\w+\(\w+\)) (?:in|:?=) (argmin|least)\((\w+), (\w*)\)", piece.text)
        if match is None:
            return False
        name, word, function, space = match.groups()
        bound = [f"Assume {function}(y') >= {name} for all y'" + f" in {space}" * bool(space)]
        for text in minimiser(name, function, space) if word == "argmin" else bound:
            self._say("assumption", text, phrase, about=name)
        if word == "least" and "(" not in name:
            self.setting.doubts.append(guess(piece.span, f"{name} is read as any lower bound of {function}"))
        phrase.used.add(piece)
        return True

    def is_new(self, piece: Piece) -> bool:
        return self.setting.names.defined(piece.sides[0].text) not in self.setting.seen

    def define(self, piece: Piece, phrase: Phrase) -> bool:
        """Says whether the piece has the shape of a definition, even if its body is outside the language."""
        setting, (head, *rest), sign = self.setting, piece.sides, piece.signs[0].text
        if piece.signs[-1].text == "=:":
            (*_, body, head), sign = piece.sides, ":="
            rest = [body]
        match = _HEAD.fullmatch(head.text)
        if self._name_minimum(piece, phrase):
            return True
        if sign not in ("=", ":=") or match is None or ".." in rest[0].text:
            return False
        name = setting.names.defined(head.text)
        if match[1] and name in self._habits.differentiated:
            return False
        if rest[0].fault or "least(" in rest[0].text or "argmin(" in rest[0].text:
            if name not in setting.declared:
                setting.add(
                    Said(
                        "definition",
                        "",
                        piece.span,
                        head.text,
                        doubt(phrase).text,
                        fault=rest[0].fault or "a minimum",
                    )
                )
            return True
        phrase.used.add(piece)
        text = f"{head.text} = {rest[0].text}"
        own, self.own = self.own, dict(self.own)
        for index in subscripts(head.text) - self.own.keys() - setting.quantifiers.keys():
            if index.isupper():
                self.own[index] = Quantifier(index, f"{index} >= 1")
        self._say(
            "definition",
            f"Let {text}",
            phrase,
            head.text.partition("(")[0],
            head.text,
            replace(piece, sides=[head, rest[0]]),
        )
        self.own = own
        return True

    def goal(
        self, kind: Kind, piece: Piece, phrase: Phrase, conditions: Iterable[Piece], label: str = ""
    ) -> Said:
        conditions, fault = list(conditions), piece.fault
        start = 0 if kind == "result" or phrase.has(r"with (?:high )?probability") else len(phrase.words)
        if word := re.search(rf"\b(?:{wording.NOT_PLAIN})(?![a-z])", phrase.words[start:]):
            fault = fault or f"it is claimed only '{word[0]}', which is not read"
        if len(piece.text) > MAX_CHARACTERS // 2:
            fault = f"it is longer than the limit of {MAX_CHARACTERS // 2:,} characters"
        if "@" in piece.text or "least(" in piece.text or "argmin(" in piece.text:
            fault = fault or "a standard set, a minimum or a minimiser is read only in a hypothesis"
        cases = "".join(f"If {_formula(each)}: " for each in conditions)
        headers, guesses = self.setting.quantified(
            f"{cases} {piece.text}".replace("If ", ""), self.own, piece.span
        )
        # To leave out a condition only makes the claim stronger.
        for unknown in set(re.findall(r"(?:For|If) \S+ in (\w+): ", headers + cases)) - self.setting.sets:
            headers = re.sub(rf"For (\S+) in {unknown}: ", r"For all \1: ", headers)
            cases = re.sub(rf"If \S+ in {unknown}: ", "", cases)
            guesses.append(
                guess(piece.span, f"{unknown} is not known as a closed convex set, and is left out")
            )
        if re.search(r"[≲≳]|\bO\(", piece.text):
            reading = guess(piece.span, "the paper does not say on what the hidden constant may depend")
            guesses.append(replace(reading, kind="definition"))
        words = [item.text if isinstance(item, Word) else "" for item in piece.signs[0].hint]
        cited = [_label([each]) for each in (*phrase.references, *words)]
        hint = " ".join(
            [*(f"({each})" for each in cited if each), *re.findall(r"[a-z][a-z-]{3,}", phrase.words)]
        )
        opening = "Theorem " if kind == "result" else "Hence "
        label = label or _label(piece.labels)
        text = f"{headers}{cases}{opening}{{label}}{_formula(piece)}" + f" by {hint[:300]}" * bool(hint)
        said = Said(
            kind,
            text,
            piece.span,
            quote=piece.text,
            label=label,
            doubts=tuple(self.setting.doubts),
            fault=fault,
        )
        return with_notes(said, [piece, *conditions], guesses)


def _formula(piece: Piece) -> str:
    return span_as_chain(piece.text.replace(":=", "=").replace("=:", "="))


def span_as_chain(text: str) -> str:
    return re.sub(r"^(\w+) = (.*)\.\.(.*)$", r"\2 <= \1 <= \3", text) if " for " not in text else text


def _label(labels: list[str]) -> str:
    return re.sub(r"[^\w]+", "-", labels[-1]).strip("-") if labels else ""
