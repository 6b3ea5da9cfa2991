"""A specialist bids for a place in the workspace. A sensor turns what it sees into events."""

import shutil

from wakeful import Bid, Mind, Observation, View


def opening_hours(view: View):
    if "shop" in view.cue.lower():
        yield Bid(text=f"On {view.now:%A} the shop closes at five", salience=0.8)


class Disk:
    name = "disk"
    minutes = 10

    def __init__(self, wanted_gigabytes: float) -> None:
        self.wanted = wanted_gigabytes

    def poll(self):
        if (free := shutil.disk_usage(".").free / 1e9) < self.wanted:
            yield Observation(id="low", text=f"Only {free:.0f} GB of disk are free", urgency=0.9, trust="agent")


with Mind("example-mind", specialists=[opening_hours], sensors=[Disk(wanted_gigabytes=1e6)]) as mind:
    mind.ask("Is the shop still open?")
    print("In the workspace:", [entry.bid.text for entry in mind.trace().winners])
    print("From a heartbeat:", [notice.text for notice in mind.tick()])
