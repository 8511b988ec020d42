from tango_core.domain.records import Item
from tango_core.domain.refunds import Held, exact_split


def test_a_few_cents_are_not_taken_for_a_line_that_bore_the_whole_discount():
    lines = [Held(Item("A"), 2, 2709, 891), Held(Item("B"), 1, 8127, 2673)]
    assert exact_split(36, lines, 0, 0) is None
    assert exact_split(2709, lines, 0, 0).units == [2, 0]
