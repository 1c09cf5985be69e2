from warlog_engine.text.strings import listed


def test_names_are_listed_as_a_sentence_has_them():
    assert [listed("ABC"[:count]) for count in range(4)] == ["", "A", "A and B", "A, B and C"]
