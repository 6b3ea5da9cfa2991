import pytest

from wakeful.cognition.language.entities import MAX_ENTITIES, entities


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Dana leads Atlas", "Dana Atlas"),
        ("dana leads atlas", "dana atlas"),
        ("Yesterday the kiln was moved to Bo's barn.", "Bo kiln barn"),
        ("Thanks! I met Hope in room 214.", "Hope room 214"),
        ("仓库的Zigbee网关周五更换", "Zigbee 仓库 网关 周五 更换"),
        ("Oh, it really is what it is", ""),
    ],
)
def test_names_come_first_and_everyday_words_not_at_all(text, found):
    assert list(entities(text).values()) == found.split()


def test_a_long_text_has_a_bounded_number():
    assert len(entities(" ".join(f"Name{number}" for number in range(9000)))) == MAX_ENTITIES
