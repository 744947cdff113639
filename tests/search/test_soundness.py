from tests.search import random_documents
from tests.search.random_claims import trials


def test_the_prover_and_the_counterexample_search_never_both_succeed():
    *_, done = trials(seed=0, count=100, steps=40)
    assert [trial for trial in done if trial.proved and trial.refuted] == []
    assert sum(trial.proved for trial in done) >= 0.3 * len(done)
    assert sum(trial.refuted for trial in done) >= 0.3 * len(done)
    assert any(trial.is_mutant and trial.refuted for trial in done)


def test_they_never_both_succeed_on_a_changed_line_of_a_document():
    *_, done = random_documents.trials(seed=0, count=4, seconds=0.1, steps=20)
    assert [trial for trial in done if trial.proved and trial.refuted] == []
    assert any(trial.refuted for trial in done)
