from wakeful import Bid
from wakeful.cognition.attention.auction import AttentionSettings, auction


def fates(bids, held=(), habituation=None, load=0, **settings):
    entries = auction(bids, held, habituation or {}, load, AttentionSettings(**settings))
    return {entry.bid.text: "won" if entry.won else entry.reason for entry in entries}


def test_the_strongest_bids_take_the_places_and_losers_are_told_why():
    bids = [
        Bid(text="weak", salience=0.1),
        Bid(text="fair"),
        Bid(text="long " * 2000, salience=1),
        Bid(text="good", salience=0.9),
    ]
    assert list(fates(bids, items=1).values()) == [
        "too long for the room that is left",
        "won",
        "the workspace is full",
        "below the ignition threshold",
    ]


def test_urgency_lifts_a_weak_bid_and_irrelevance_sinks_a_strong_one():
    bids = [Bid(text="alarm", salience=0.2, urgency=1), Bid(text="aside", salience=1, relevance=0.1)]
    assert fates(bids) == {"alarm": "won", "aside": "below the ignition threshold"}


def test_bids_that_share_a_source_pool_their_strength():
    one, other = (Bid(text=name, specialist=name, salience=0.2, sources=("r1",)) for name in "ab")
    assert fates([one]) != {"a": "won"}
    assert fates([one, other]) == {"a": "won", "b": "won"}


def test_habit_and_repetition_damp_only_background_input():
    assert fates([Bid(text="tick")], habituation={"tick": 0.9}) == {"tick": "won"}
    assert fates([Bid(text="tick", background=True)], habituation={"tick": 0.9}) != {"tick": "won"}
    assert fates([Bid(text="Build failed!", background=True)], held=[Bid(text="build failed")]) != {
        "Build failed!": "won"
    }


def test_high_load_drops_weak_bids():
    assert fates([Bid(text="so-so", salience=0.4)], load=0.9) == {"so-so": "too weak under high load"}


def test_with_the_auction_off_bids_are_taken_as_they_come():
    bids = [Bid(text="first", salience=0), Bid(text="best", salience=1)]
    assert fates(bids, enabled=False, items=1) == {"first": "won", "best": "the workspace is full"}
