from meeplegym.envs.io.errors import find_name


def test_of_names_that_are_spelled_alike_the_first_is_found():
    assert find_name("a_b", ["A b", "a_b"]) == "A b"
    assert find_name("a_b", ["a_b", "A b"]) == "a_b"


def test_a_key_that_is_not_text_is_passed_over():
    assert find_name("Version", {7: 0, "version": 1, None: 2}) == "version"
