"""Seeded, made-up sentences for benchmarks that need bulk rather than sense."""

import random

THINGS = (
    "kettle ladder violin tractor lantern canoe printer saddle telescope anvil invoice passport garden boiler server "
    "contract bicycle painting recipe ticket camera report engine blanket mirror budget roof piano fence laptop"
)
DEEDS = "repaired ordered lost painted borrowed sold inspected cleaned moved insured tested returned measured signed"
PLACES = "attic cellar garage harbour office market station library workshop clinic school airport bakery museum"
REASONS = (
    "because the old one broke|before the weekend|after a long argument|for the spring fair|without telling anyone|"
    "while it was raining|as we had agreed|for less than expected|on the way home|with help from a neighbour"
)
SYLLABLES = "ba ke li mo nu ra se ti vo za dor fen gil hul jas mar nol pek rin sul"


def name(chance: random.Random, syllables: int = 3) -> str:
    return "".join(chance.choices(SYLLABLES.split(), k=syllables)).capitalize()


def statement(chance: random.Random) -> str:
    deed, thing, place = (chance.choice(words.split()) for words in (DEEDS, THINGS, PLACES))
    reason = chance.choice(REASONS.split("|"))
    price = chance.randrange(5000)
    return f"{name(chance, 2)} {deed} the {thing} at the {name(chance)} {place} {reason}, for {price} euros."


def question(chance: random.Random) -> str:
    deed, thing = chance.choice(DEEDS.split()), chance.choice(THINGS.split())
    return f"Where was the {thing} {deed} by {name(chance, 2)}?"
