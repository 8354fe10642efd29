from gistree.chunks import chunked


def test_a_chunk_ends_with_the_item_that_fills_it():
    assert list(chunked(iter(["a", "bb", "cccc", "d"]), len, 3)) == [["a", "bb"], ["cccc"], ["d"]]
    assert list(chunked([], len, 3)) == []
