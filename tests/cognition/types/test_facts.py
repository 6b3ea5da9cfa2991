from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from wakeful.cognition.types.facts import Claim
from wakeful.cognition.types.timeline import timeline
from wakeful.cognition.types.trust import RANK

START = datetime(2026, 1, 1, tzinfo=UTC)
DAYS = [START + timedelta(days=day) for day in range(6)]

claims = st.lists(
    st.builds(
        Claim,
        subject=st.just("stand-up"),
        attribute=st.just("room"),
        value=st.sampled_from("ABC"),
        change=st.sampled_from(["set", "add", "end", "negate"]),
        since=st.sampled_from(DAYS),
        trust=st.sampled_from(list(RANK)),
        source=st.just("r"),
        said=st.just(START),
        order=st.integers(0, 2),
    ),
    max_size=12,
)


def facts(claims):
    return [stretch.fact(START, timedelta(days=1)) for stretch in timeline(claims)]


@given(claims, st.randoms())
def test_any_order_of_arrival_gives_the_same_timeline(claims, chance):
    assert facts(chance.sample(claims, len(claims))) == facts(claims)


@given(claims, st.sampled_from(["agent", "user"]))
def test_lower_trust_never_changes_what_higher_trust_holds(claims, floor):
    def held(facts):
        return [
            (f.value, f.since, f.until, f.confidence) for f in facts if RANK[f.trust] >= RANK[floor] and not f.disputed
        ]

    assert held(facts(claims)) == held(facts([claim for claim in claims if RANK[claim.trust] >= RANK[floor]]))


@given(claims)
def test_an_attribute_that_is_only_set_never_has_two_values(claims):
    found = facts([claim for claim in claims if claim.change == "set"])
    assert all(sum(fact.holds(day) for fact in found) <= 1 for day in DAYS)
