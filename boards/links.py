"""Links that name a climb, and links that light one. No link is ever fetched."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from boards.board import Wall
from boards.climb import Climb
from boards.errors import UserError
from boards.options import write_sets

_LINK = re.compile(r"(?:https?://|\b[a-z0-9-]+\.(?:com|app)/)[^\s<>)]*", re.IGNORECASE)
_UUID = re.compile(r"(?<![0-9a-f])[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(?![0-9a-f])")
_ANGLE = re.compile(r"/(\d{1,2})/(?:view|play)/")


@dataclass(frozen=True)
class ClimbLink:
    uuid: str
    angle: int | None


def plain_uuid(uuid: str) -> str:
    return uuid.strip().replace("-", "").lower()


def read_link(text: str) -> ClimbLink | None:
    """The climb named by a link in the text, or by a bare uuid."""
    text = text.lower()
    if _UUID.fullmatch(text):
        return ClimbLink(plain_uuid(text), None)
    paths = [link.split("?")[0] for link in _LINK.findall(text)]
    links = {
        plain_uuid(uuids[-1]): _ANGLE.search(path)
        for path in paths
        if (uuids := _UUID.findall(path))
    }
    if len(links) > 1:
        raise UserError("There are links to several climbs; give one at a time.")
    for uuid, angle in links.items():
        return ClimbLink(uuid, int(angle[1]) if angle else None)
    if paths:
        raise UserError("That link does not name a climb; copy it from the climb's Share button.")
    return None


def editor_link(climb: Climb, wall: Wall, angle: int, name: str) -> str:
    query = {
        "boardName": climb.board.maker,
        "layoutId": climb.board.layout_id,
        "sizeId": wall.id,
        "setIds": write_sets(wall.sets),
        "angle": angle,
        "forkFrames": climb.frames,
        "forkName": name,
    }
    return f"https://app.boardsesh.com/climbs/create?{urlencode(query, quote_via=quote)}"


def bluetooth_link(climb: Climb, wall: Wall) -> str | None:
    """Grip Connect speaks to Kilter and Tension walls only."""
    if climb.board.grid:
        return None
    query = {
        "route": climb.frames,
        "board": climb.board.maker,
        "layout_id": climb.board.layout_id,
        "size_id": wall.id,
        "set_ids": write_sets(wall.sets),
    }
    return f"https://grip-connect-aurora.vercel.app/?{urlencode(query, safe=',')}"
