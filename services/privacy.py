"""What Cruxbot keeps, for how long, and how a member takes it back."""

import json
import time

from db import erasure
from db.database import Database
from services.calendar import DAY_SECONDS

RECONCILED_DAYS = 14
REMOVED_DAYS = 30
NOTICE = (
    "**Stored:** your Discord id with your reactions and grades on Cruxbot's climbs, and your own "
    "wall and scale; the climbs that Cruxbot posts; each server's settings. Never your messages, "
    "name or screenshots.",
    "**Votes train the models** that grade and set climbs. The data set holds only totals per "
    "climb, with no ids.",
    "**Who sees what:** only this server's members see its leaderboard and recap.",
    f"**Erasing:** the buttons cover every server. Your id is kept for {RECONCILED_DAYS} days "
    "more, only so that your old reactions are not read back in. A server's data is erased "
    f"{REMOVED_DAYS} days after Cruxbot is removed from it.",
)


async def download(db: Database, user_id: int) -> bytes:
    data = {"user_id": user_id, **await erasure.member_data(db, user_id)}
    return json.dumps(data, ensure_ascii=False).encode()


async def erase_expired(db: Database, now: float | None = None) -> None:
    now = now or time.time()
    await erasure.erase_expired(
        db, now - REMOVED_DAYS * DAY_SECONDS, now - RECONCILED_DAYS * DAY_SECONDS
    )
