"""Which terms the tuner learns from labelled texts."""

from engine.evaluation.stances.vocabulary import Texts


def texts(faulty, sound):
    return Texts([(text, frozenset(words)) for text, *words in faulty], [text for text, *_ in faulty], sound)


def test_a_word_is_not_credited_with_the_faults_of_its_neighbours():
    faulty = [("a zippy page", "zippy")] * 3 + [("a page", "page")]
    assert texts(faulty, ["the page", "one page", "zippy"]).learnt_terms() == ["zippy"]


def test_a_word_that_no_label_names_needs_more_evidence():
    faulty = [("zippy page",)] * 4
    assert texts(faulty, ["zippy", "page", "page"]).learnt_terms() == ["zippy"]


def test_weak_words_are_offered_only_to_labellers_who_mind_some_of_them():
    faulty = [(f"it is {word}", word) for word in ("cheap", "clear", "useful")]
    offered = texts(faulty, ["it is normal"]).weak_terms()
    assert ("typical" in offered, "normal" in offered) == (True, False)
    assert texts(faulty[:2], ["it is normal"]).weak_terms() == []
