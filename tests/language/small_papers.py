"""Writes a paper with one result, and shows how it was read."""


def shown(sentences):
    return [each.notation.show(each.statement) for each in sentences]


def assumed(goal):
    return [f"{each.topic}!" if each.topic else shown([each])[0] for each in goal.assumptions]


def result(statement, before="", proof=None):
    return rf"{before} \begin{{lemma}} {statement} \end{{lemma}}" + (
        rf"\begin{{proof}} {proof} \end{{proof}}" * bool(proof)
    )
