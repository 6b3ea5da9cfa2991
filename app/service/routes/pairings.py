"""Routes for the chats, such as one on Telegram, that are paired to the user."""

from fastapi import APIRouter

from wakeful.app.service.dependencies import Caller, Page, Paging
from wakeful.memory.stores.pairings import Pairing, PairingCode

router = APIRouter(prefix="/api", tags=["between messages"])


@router.get("/pairings")
def list_pairings(mind: Caller, paging: Paging) -> Page[Pairing]:
    return paging.of(mind.pairings.list())


@router.post("/pairings", status_code=201)
def create_pairing_code(mind: Caller) -> PairingCode:
    """Make a one-time code. The chat that sends it to the bot speaks as the user, and gets their notices."""
    return mind.pairings.create()


@router.delete("/pairings/{pairing}", status_code=204)
def remove_pairing(pairing: str, mind: Caller) -> None:
    mind.pairings.remove(pairing)
