"""What the sentences of a paper assume, define and claim.

To take a claim for a hypothesis would make a false line `proved`, so only wording that is understood brings
one in surely. Any other formula that may be in force has a lesser `Force`. What is left becomes a doubt,
under which no line is called refuted.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofs_checks.language.document import Force, Kind
from proofs_checks.language.tex import wording
from proofs_checks.language.tex.displays import Piece, label_of, with_minima
from proofs_checks.language.tex.habits import Habits, equated_name
from proofs_checks.language.tex.hypotheses import is_laid_down, is_on_parameters
from proofs_checks.language.tex.moments import given_the_past, independent, moments
from proofs_checks.language.tex.phrases import NAME, Mood, Phrase, Quantifier, as_quantifier
from proofs_checks.language.tex.properties import lower_bound, minimiser, properties, subgradient
from proofs_checks.language.tex.samples import at_the_iterates
from proofs_checks.language.tex.setting import (
    INDEX_LETTERS,
    Said,
    Setting,
    condition,
    doubt,
    guess,
    looks_back,
    subscripts,
    with_notes,
)

_HEAD = re.compile(rf"{NAME}(?:_[A-Za-z0-9]+)*(?:_\{{[^{{}}]*\}})?'*(\([A-Za-z](?:, [A-Za-z]+)*\))?")


class Prose:
    """Reads sentences into `setting`.

    Attributes:
        own: The quantifiers of the sentence at hand.
        confining: Its conditions on their variables, as in 'for all x with |x| <= R'.
        until: The place of the passage at which its hypotheses end, if they do.
        most: The greatest force that its place allows. Nothing is surely assumed in a footnote, say.
    """

    def __init__(self, setting: Setting, habits: Habits) -> None:
        self.setting, self.habits = setting, habits
        self.own: dict[str, Quantifier] = {}
        self.confining: list[Piece] = []
        self.until: int | None = None
        self.most = Force.SURE

    def running(self, phrase: Phrase, role: str) -> None:
        """Reads a sentence outside every result and proof. `role` is that of its passage."""
        if phrase.is_cut:
            self.setting.doubts.append(condition(phrase, "is too long to be read", self.until))
            return
        setting, is_supposed = self.setting, role in ("assumption", "algorithm", "heading")
        self.quantify(phrase, keeps=False, is_loop=role == "algorithm")
        if phrase.has(wording.WITHDRAWS):
            classes = re.findall(r"strong|convex|smooth|lipschitz", phrase.words)
            classes = [
                each.replace("lip", "Lip") for each in classes[: 1 if "strong" in classes[:1] else None]
            ]
            setting.withdraw([*(each.formula for each in phrase.relations), *classes])
        if phrase.has(wording.REPLACES) and not phrase.has("assumptions?"):
            setting.unsettle()
        if role in ("assumption", "heading") or phrase.has(wording.FROM_HERE):
            self.give_up_convexity(phrase)
        self.declare(phrase, len(phrase.words))
        for piece in () if phrase.has(wording.REVISES) else phrase.relations:
            mood = phrase.mood(phrase.place(piece))
            if self._looks_defined(piece, phrase, role, mood) and self.define(piece, phrase):
                continue
            if phrase.has(wording.STARTS_ANEW) and (bound := as_quantifier(piece)):
                setting.withdraw([], bound.name)
            if is_supposed or is_laid_down(piece, mood, setting, self.habits):
                self.assume(piece, phrase)
            elif (mood != Mood.ANNOUNCED or _is_bound_on_parameters(piece)) and not (
                setting.is_complete or (mood == Mood.INFERRED and piece.is_display)
            ):
                self.assume(piece, phrase, is_supposed=False)
        is_setting = role == "assumption" or phrase.has(
            rf"{wording.SUPPOSES}|{wording.STANDING}|all \w+ (?:below )?are"
        )
        is_setting = phrase.has("case|convex|smooth") if role == "heading" else is_setting
        places = [phrase.place(each) for each in phrase.relations] or [len(phrase.words)] * phrase.has(
            wording.SETS_UP
        )
        is_supposed |= any(map(phrase.may_be_supposed, places))
        is_supposed |= is_setting and not phrase.pieces
        if (phrase.pieces or is_setting) and not phrase.is_wholly_read():
            setting.doubts.append(condition(phrase, until=self.until) if is_supposed else doubt(phrase))
        for piece in (each for each in phrase.used if each.signs):
            setting.seen |= setting.names.free(piece.text) - self.own.keys()

    def give_up_convexity(self, phrase: Phrase) -> None:
        if phrase.has(wording.NOT_CONVEX):
            self.setting.withdraw([" is convex", "strongly convex"])

    def _looks_defined(self, piece: Piece, phrase: Phrase, role: str, mood: Mood) -> bool:
        """The paper's only equation for a new name or a next term defines it, whatever the verb."""
        is_update = _is_update(piece)
        if piece.signs[0].text == ":=" or piece.signs[-1].text == "=:":
            return role != "assumption" or self.is_new(piece)
        if self._is_sole(piece) and (is_update or (self.is_new(piece) and not is_on_parameters(piece))):
            return mood != Mood.ANNOUNCED or is_update
        if self._is_sole(piece) and self.is_new(piece) and _is_start(piece):
            return mood != Mood.ANNOUNCED
        if mood in (Mood.INFERRED, Mood.ANNOUNCED) or (role == "assumption" and not self.is_new(piece)):
            return False
        place = phrase.place(piece)
        is_worded = role in ("definition", "algorithm") or phrase.has(wording.DEFINES, 0, place)
        is_new = self.is_new(piece) or _is_start(piece) or (self._is_sole(piece) and phrase.ends_with(piece))
        return (
            is_update
            or is_worded
            or (is_new and phrase.is_asserted(place) and not phrase.has(wording.PRAISES))
        )

    def _is_sole(self, piece: Piece) -> bool:
        return self.habits.equated[equated_name(piece.sides[0].text)] == 1

    def quantify(self, phrase: Phrase, keeps: bool, is_loop: bool = False) -> None:
        """Finds the quantifiers of a sentence. They hold beyond it if it `keeps` them, as in a proof."""
        setting, texts = self.setting, " ".join(piece.text for piece in phrase.pieces)
        indices = subscripts(texts) | setting.clocks.keys() | setting.times
        claims = keeps or (phrase.role == "result" and not phrase.has(wording.SUPPOSES))
        found = [
            *phrase.quantifiers(claims),
            *self._feasible(phrase),
            *self._ranges_beside(phrase, indices, keeps),
        ]
        for over in (piece.over for piece in phrase.pieces if ">=" in piece.over and not keeps):
            setting.set_clock(over[0], over)
        self.own = {}
        for each in found:
            is_index = each.name in indices or is_loop
            if each.piece and each.piece.sides[-1].text == "@naturals" and each.name in setting.times:
                # A method that starts at x_0 and steps for all natural numbers counts 0 among them.
                setting.has_zero |= setting.first == 0 and any(map(_is_update, phrase.relations))
                if setting.has_zero:
                    each = replace(each, text=f"{each.name} >= {int(looks_back(each.name, texts))}")
            if each.piece and each.piece.sides[-1].text.startswith("@"):
                self.sort(each.piece, phrase, is_bound=True)
            if (
                keeps
                and each.text == f"all {each.name}"
                and each.name in INDEX_LETTERS & setting.quantifiers.keys()
            ):
                each = replace(each, text=setting.quantifiers[each.name].text)
            if each.text == f"all {each.name}" and (is_index or each.name in ("t", "k")):
                each = replace(each, text=setting.steps(each.name, texts))
            elif is_index and not keeps and each.name.islower() and f"^{{{each.name}}}" not in texts:
                setting.set_clock(each.name, each.text, is_final=any(map(_is_update, phrase.relations)))
            self.own[each.name] = each
        if keeps:
            setting.quantifiers.update(self.own)
        self.confining = [] if keeps else list(self._confining(phrase))
        phrase.used.update(self.confining)

    def _feasible(self, phrase: Phrase) -> Iterator[Quantifier]:
        """As in 'for each feasible y' and 'any two of its points y, z', where there is only one set."""
        named = {each.sides[0].text for each in phrase.pieces if [s.text for s in each.signs] == ["subset"]}
        spaces = named | self.setting.convex_sets
        for match in re.finditer(wording.ALL_FEASIBLE, phrase.words) if len(spaces) == 1 else ():
            listed = (phrase.pieces[int(place)] for place in re.findall(r"\d+", match[1]))
            for piece in (each for each in listed if not each.signs and each.text.isidentifier()):
                phrase.used.add(piece)
                phrase.read.append(match.span())
                phrase.bound.append((match.start(), match.start(1) - 1))
                yield Quantifier(piece.text, f"{piece.text} in {min(spaces)}", piece)

    def _confining(self, phrase: Phrase) -> Iterator[Piece]:
        for match in re.finditer(rf"§(\d+) (?:{wording.CONFINES}) (§\d+(?: and §\d+)*)", phrase.words):
            if any(
                each.piece is phrase.pieces[int(match[1])] for each in self.own.values()
            ) and not phrase.has("let|fix", 0, match.start()):
                found = (phrase.pieces[int(place)] for place in re.findall(r"\d+", match[2]))
                yield from (
                    each for each in found if each in phrase.relations and self.is_bound_in(each.text)
                )

    def is_bound_in(self, text: str) -> bool:
        """Whether it speaks of a variable of the sentence at hand."""
        return not self.setting.names.free(text).isdisjoint(self.own)

    def _ranges_beside(self, phrase: Phrase, indices: set[str], is_in_proof: bool) -> Iterator[Quantifier]:
        """An index's range that stands beside a formula with no 'for', unless it is a case of a proof."""
        for piece in phrase.relations:
            each = as_quantifier(piece)
            if each is None or each.name not in indices & INDEX_LETTERS or not each.name.islower():
                continue
            is_case = is_in_proof and phrase.has("if|when|case|since|because", 0, phrase.place(piece))
            if not is_case and not self.setting.is_parameter(each.name):
                phrase.used.add(piece)
                yield each

    def declare(self, phrase: Phrase, supposed: int) -> None:
        """Reads sorts and draws, and what the words assume before `supposed`."""
        setting = self.setting
        for piece in phrase.relations:
            if piece.sides[-1].text.startswith("@") and (
                phrase.role == "result" or phrase.may_hold(phrase.place(piece))
            ):
                self.sort(piece, phrase)
        phrase.used.update([each for each in phrase.relations if _is_notation_of_means(each, phrase)])
        setting.independent |= independent(phrase)
        said = properties(phrase, supposed, self.habits, setting.convex_sets)
        for each in (*said, *moments(phrase, supposed, setting.independent)):
            if each.about in self.own and each.text.startswith(f"Assume {each.about} "):
                self._narrow(self.own[each.about], each.text.removeprefix("Assume "), phrase)
                continue
            force = min(each.force, phrase.force(each.place, is_plain=True))
            declares = bool(each.head) and phrase.is_unopposed(each.place, is_plain=True)
            if declares or (_is_sign(each.text) and phrase.is_asserted(each.place, is_plain=True)):
                force = each.force
            if force or phrase.may_hold(each.place):
                self._say("assumption", each.text, phrase, each.about, each.head, each.piece, force)
        for term in phrase.drawn():
            if term.endswith(("_0", "_1")) and term[:-2] in self.habits.stepped:
                setting.random_starts |= {term[:-1]}
            is_parameter = phrase.role == "text" and "_" not in term and term in setting.seen
            if re.fullmatch(rf"{NAME}(_[A-Za-z]+)*", term) and not is_parameter:
                self._say("assumption", f"Draw {term}", phrase, term, head=term)
        for place in re.findall(wording.STEP_SIZE, phrase.words):
            setting.step_sizes |= {setting.names.defined(phrase.pieces[int(place)].subject)}

    def _narrow(self, old: Quantifier, text: str, phrase: Phrase) -> None:
        """'For each positive N' gives the range of N, and does not assume that every N is positive."""
        is_sign = re.fullmatch(rf"{re.escape(old.name)} >=? 0", text)
        if not (is_sign and old.text in (f"all {old.name}", f"{old.name} >= 0", f"{old.name} >= 1")):
            self.setting.doubts.append(condition(phrase, "was not read", self.until))
        elif not old.text.endswith("1"):
            is_count = old.name in INDEX_LETTERS and phrase.has("integers?")
            new = replace(old, text=text.replace("> 0", ">= 1") if is_count else text)
            for found in (self.own, self.setting.quantifiers):
                found.update({old.name: new} if found.get(old.name) == old else {})

    def sort(self, piece: Piece, phrase: Phrase, is_bound: bool = False) -> None:
        name, space = piece.sides[0].text, piece.sides[-1].text
        if len(piece.sides) > 2 or not _HEAD.fullmatch(name) or space == "@matrices":
            return
        phrase.used.add(piece)
        if space in ("@vectors", "@naturals", "@integers", "@counts") and piece.signs[0].text == "in":
            self._give_sort("Vectors" if space == "@vectors" else "Integers", name, phrase)
        if space in ("@naturals", "@counts") and not is_bound:
            self._say("assumption", f"Assume {name} >= {int(space == '@naturals')}", phrase, about=name)
        if space == "@naturals" and not (name in self.setting.times and self.setting.has_zero):
            self.setting.doubts.append(guess(phrase.span, "the natural numbers are read as starting at 1"))

    def _give_sort(self, sort: str, name: str, phrase: Phrase) -> None:
        self.setting.add(Said("assumption", f"{sort} {name}", phrase.span, until=self.until))

    def _say(
        self,
        kind: Kind,
        text: str,
        phrase: Phrase,
        about: str,
        head: str = "",
        piece: Piece | None = None,
        force: Force = Force.SURE,
    ) -> None:
        span, own = piece.span if piece else phrase.span, dict(self.own)
        own |= phrase.rival_ranges(piece) if piece else {}
        if piece and piece.over:
            own[piece.over[0]] = Quantifier(piece.over[0], piece.over)
        cases = [each.formula for each in self.confining if self.is_bound_in(about)]
        headers, guesses = self.setting.quantified("\n".join([about, *cases]), own, span)
        headers += "".join(f"If {each}: " for each in cases)
        label = label_of(piece.labels) if piece else ""
        is_choice = kind == "definition" and head in self.setting.seen
        quote = doubt(phrase).text
        said = Said(kind, headers + text, span, head, quote, label, is_choice=is_choice, until=self.until)
        said = replace(said, item=tuple(filter(None, phrase.tags)))
        force = min(force, self.most)
        if (said.is_hypothesis or is_choice) and force < Force.SURE:
            said = said.weakened(force)
            phrase.is_presumed |= said.is_presumed and not self.setting.assumes(said.text)
        self.setting.add(with_notes(said, [piece] if piece else [], guesses))

    def assume(self, piece: Piece, phrase: Phrase, is_supposed: bool = True) -> None:
        """It is not sure, unless it `is_supposed` in words that are understood."""
        place, is_plain = phrase.place(piece), is_on_parameters(piece) and not subscripts(piece.text)
        force = phrase.force(place, is_plain)
        if not is_supposed:
            # A value may be one choice among others. No result follows from a mention of itself.
            is_value = piece.signs[0].text == "=" and bool(_HEAD.fullmatch(piece.sides[0].text))
            is_idle = is_value or piece.text in self.habits.restated
            force = min(force, Force.PRESUMED if is_idle else Force.LIKELY)
        elif _is_sign(piece.text) and phrase.is_asserted(place, is_plain):
            force = Force.SURE
        if piece.fault or self._is_for_some(phrase) or not (force or phrase.may_hold(place)):
            return
        if ".." in piece.text and re.fullmatch(NAME, name := piece.sides[0].text):
            self._give_sort("Integers", name, phrase)
        if match := re.fullmatch(r"(.*) in ∂(\w+)\((.*)\)", piece.text):
            phrase.used.add(piece)
            self._say("assumption", subgradient(*match.groups()), phrase, piece.text, "", piece, force)
        elif not self._name_minimum(piece, phrase, force) and "@" not in piece.text:
            phrase.used.add(piece)
            label = f"({label_of(piece.labels)}): " * bool(piece.labels)
            for formula in [*at_the_iterates(piece.formula, self.habits)] or [piece.formula]:
                formula = given_the_past(formula, self.setting.independent)
                for name in self._arbitrary_points(formula, phrase):
                    self.own[name] = Quantifier(name, f"all {name}")
                self._say("assumption", f"Assume {label}{formula}", phrase, formula, "", piece, force)

    def _arbitrary_points(self, formula: str, phrase: Phrase) -> set[str]:
        """Outside a result, a point that nothing has brought in stands for every point."""
        points = {*re.findall(r"(?<![\w'])[u-z](?:_bold)?(?![\w'(])", formula)} & self.habits.vectors
        named = {
            piece.sides[0].text for piece in phrase.pieces if not phrase.has("(?:is|are) (?:any|arbitrary)")
        }
        is_everywhere = phrase.has("everywhere|globally")
        is_placed = phrase.has("(?:on|over|in|at) §\\d+|point") and not is_everywhere
        if (
            is_placed
            or not re.search(r"\w\([u-z](_bold)?\)", formula)
            or (phrase.role == "result" and not is_everywhere)
        ):
            return set()
        return {name for name in points - named - self.own.keys() if not self.setting.is_parameter(name)}

    def _is_for_some(self, phrase: Phrase) -> bool:
        """A constant that exists is a parameter, but an index that exists must not be read as every index."""
        if phrase.has("(?:some|there (?:is|exists) an?) (?:step|iteration|index|time|round)(?! ?-?size)"):
            return True
        if self.own and phrase.has(r"for (?:each|every|any|all) (?:\w+ )?§\d+ (?:, )?there (?:is|exists)"):
            return True  # What exists may depend on the variable.
        places = re.findall(r"\b(?:some|certain|there (?:is|exists))(?: [a-z-]+){0,3} §(\d+)", phrase.words)
        names = {side.text for place in places for side in phrase.pieces[int(place)].sides}
        return not names.isdisjoint(subscripts(" ".join(piece.text for piece in phrase.pieces)))

    def _name_minimum(self, piece: Piece, phrase: Phrase, force: Force) -> bool:
        """`x^* = argmin f`, and `f^* = min f`, which is read only as a lower bound."""
        match = re.match(r"(\w+|\w+\(\w+\)) (?:in|:?=) (argmin|least)\((\w+), (\w*)\)( > -inf)?$", piece.text)
        if match is None or re.match(r"[A-Z]\w* :?= argmin", piece.text):  # That is the set of them all.
            return False
        name, word, function, space, _ = match.groups()
        space = space or self.habits.domains.get(function, "")
        bound = [lower_bound(name, function, space)]
        for text in minimiser(name, function, space) if word == "argmin" else bound:
            self._say("assumption", text, phrase, about=name, force=force)
        if word == "least" and "(" not in name:
            self.setting.doubts.append(guess(piece.span, f"{name} is read as any lower bound of {function}"))
        phrase.used.add(piece)
        return True

    def name(self, piece: Piece, phrase: Phrase) -> None:
        """Takes in the name that a brace gives to a term, unless that is in use already."""
        head = piece.sides[0].text
        if not piece.fault and self.is_new(piece) and _HEAD.fullmatch(head):
            self._say("definition", f"Let {piece.formula}", phrase, head, head, piece)
            self.setting.seen.add(self.setting.names.defined(head))

    def is_new(self, piece: Piece) -> bool:
        return self.setting.names.defined(piece.sides[0].text) not in self.setting.seen

    def define(self, piece: Piece, phrase: Phrase, is_in_proof: bool = False) -> bool:
        """Says whether the piece has the shape of a definition, even if its body is outside the language."""
        setting, (head, *rest), sign = self.setting, piece.sides, piece.signs[0].text
        if piece.signs[-1].text == "=:":
            (*_, body, head), sign = piece.sides, ":="
            rest = [body]
        if head.text.endswith("^2") and re.fullmatch(r"‖[^‖]*‖\^2", rest[0].text):
            head, rest = replace(head, text=head.text[:-2]), [replace(rest[0], text=rest[0].text[:-2])]
        match = _HEAD.fullmatch(head.text)
        # A name for something new assumes nothing, whatever the words. A value for a parameter does.
        place = phrase.place(piece)
        is_naming = (
            is_in_proof or bool(subscripts(head.text)) or (self.is_new(piece) and not is_on_parameters(piece))
        )
        is_naming |= _is_start(piece) and head.text[:-2] in self.habits.stepped and self.is_new(piece)
        is_sole = self._is_sole(piece) and (self.is_new(piece) or "+1}" in head.text)
        if not (sign == ":=" or phrase.is_asserted(place) or (is_naming and phrase.may_hold(place, is_sole))):
            return False
        if self._name_minimum(piece, phrase, Force.SURE):
            return True
        if sign not in ("=", ":=") or match is None or ".." in rest[0].text:
            return False
        if sign == "=" and re.search(rf"\({re.escape(head.text)}\)", rest[0].text):  # It is a fixed point.
            return False
        name = setting.names.defined(head.text)
        if match[1] and name.rstrip("_") in self.habits.differentiated:
            return False
        if rest[0].fault or "argmin(" in rest[0].text:
            if name not in setting.declared:
                setting.add(
                    Said(
                        "definition",
                        "",
                        piece.span,
                        head.text,
                        doubt(phrase).text,
                        fault=rest[0].fault or "a minimiser",
                    )
                )
            return True
        phrase.used.add(piece)
        text = f"{head.text} = {with_minima(rest[0].text)}"
        if phrase.role == "result" and not subscripts(text) and not setting.supplied[0]:
            for clock in setting.names.free(text) & setting.clocks.keys():
                setting.free_clock(clock)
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
            Force.SURE if is_naming or is_sole or sign == ":=" else phrase.force(place),
        )
        self.own = own
        return True


def _is_update(piece: Piece) -> bool:
    is_equation = piece.signs[0].text in ("=", ":=")
    return is_equation and re.fullmatch(r"\w+_\{\w+\+1\}", piece.sides[0].text) is not None


def _is_bound_on_parameters(piece: Piece) -> bool:
    """Beside a finding, it is more likely the condition under which that holds."""
    is_bound = all(sign.text in ("<", "<=", ">", ">=", "in") for sign in piece.signs)
    return is_bound and is_on_parameters(piece) and not subscripts(piece.text)


def _is_sign(text: str) -> bool:
    """Such as `c > 0` and `0 <= b < 1`. No author mentions one only to disown it in unlisted words."""
    return (
        re.fullmatch(r"(Assume )?(\w+ >=? [01]|0 <=? \w+( <=? 1)?|\w+ in [(\[]0, (1|inf)[)\]])", text)
        is not None
    )


def _is_notation_of_means(piece: Piece, phrase: Phrase) -> bool:
    """Such as `F_t = σ(g_0, ..., g_t)` and `E_t[.] = E[. | F_t]`, which tie down no term."""
    first, last = piece.sides[0], piece.sides[-1]
    is_field = re.match(r"[FGH](_cal)?_", first.text) and "sigma" in last.notes.letters
    is_shorthand = first.fault and first.notes.letters == {"E"} and "\\cdot" in phrase.text
    return piece.signs[0].text in ("=", ":=") and bool(last.fault and (is_field or is_shorthand))


def _is_start(piece: Piece) -> bool:
    return re.fullmatch(r"\w+_[01]", piece.sides[0].text) is not None
