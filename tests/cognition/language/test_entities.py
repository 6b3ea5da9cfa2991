import pytest

from wakeful.cognition.language.aliases import main_names
from wakeful.cognition.language.entities import MAX_ENTITIES, entities, with_keys


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Dana leads Atlas", ["Dana", "Atlas"]),
        ("dana leads atlas", ["dana", "atlas"]),
        ("Yesterday the kiln was moved to Bo's barn.", ["Bo", "kiln", "barn"]),
        ("Thanks! I met Hope in room 214.", ["Hope", "room"]),
        ("Ms. Reyes left the Bank of England for New York", ["Ms Reyes", "Bank of England", "New York"]),
        ("Ask Will and Jean-Luc O'Brien on Monday", ["Will", "Jean-Luc O'Brien"]),
        ("I'm allergic to peanuts, and I play tennis and golf", ["peanuts", "tennis", "golf"]),
        ("Call May about the visa", ["May", "visa"]),
        ("The visa came in May", ["visa"]),
        ("I write C# and C++", ["C#", "C++"]),
        ("It is in `Foo Bar` at https://example.org/Baz", []),
        ("Meine Schwester wohnt in New York", ["Schwester", "New York"]),
        ("Вчера мы видели Анну Иванову", ["Анну Иванову"]),
        ("仓库的Zigbee网关周五更换", ["Zigbee", "仓库", "网关", "周五", "更换"]),
        ("Oh, it really is what it is", []),
        ("Wow, that sounds totally amazing! Thanks so much for your support.", []),
    ],
)
def test_names_are_whole_and_come_first_and_filler_is_left_out(text, found):
    assert list(entities(text).values()) == found


def test_a_long_text_has_a_bounded_number():
    assert len(entities(", ".join(f"Name{number}" for number in range(9000)))) == MAX_ENTITIES


@pytest.mark.parametrize(
    ("seen", "joined"),
    [
        ("Dana Reyes, Dana, Ms Reyes", {"dana": "dana rey", "ms rey": "dana rey"}),
        ("Dana Reyes, Dr Dana Reyes, Dana", {"dana": "dana rey", "dr dana rey": "dana rey"}),
        ("Dana Reyes, Dana Cole, Dana", {}),
        ("Dana Reyes, Luis Reyes, Ms Reyes", {}),
        ("Dana Reyes, Mr Reyes, Ms Reyes", {}),
        ("Jack London, London", {}),
        ("Bank of England, Bank", {}),
        ("Google Calendar, Google, calendar", {}),
    ],
)
def test_a_short_name_joins_a_full_name_only_if_it_fits_no_other(seen, joined):
    assert main_names(with_keys(seen.split(", ")), {}) == joined
