"""Delivers each club's scheduled messages exactly once.

A message is planned in the database, marked as tried, sent, and then recorded. One that was tried
but never recorded is looked for in the channel before it is sent again.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial
from zlib import crc32

import discord
from cachetools import TTLCache

from boards.errors import UserError
from bot.app import App
from bot.cards import Card, climb_card
from bot.club_cards import recap_card
from bot.pacing import FAULTS, retrying
from bot.permissions import obstacle
from bot.reconciling import reconcile_post
from bot.replies import add_vote_reactions
from bot.text import clip
from db import posts, schedules
from db.schedules import RECAP_SLOT, Delivery, Schedule
from services import calendar, daily
from services.profiles import load_profile
from services.records import answer_of, post_of

log = logging.getLogger(__name__)

AT_ONCE = 12
REFUSAL_PAUSE_SECONDS = 900
CLOCK_SLACK_SECONDS = 300


class Postman:
    def __init__(self, app: App, client: discord.Client) -> None:
        self.app, self.client = app, client
        self._rounds: dict[int, asyncio.Task[None]] = {}  # by guild
        self._sending, self._finishing = asyncio.Semaphore(AT_ONCE), asyncio.Semaphore(AT_ONCE)
        self._unsent, self._all_sent = 0, asyncio.Event()
        self._refused: TTLCache[int, Schedule] = TTLCache(100_000, REFUSAL_PAUSE_SECONDS)

    async def tick(self, now: datetime | None = None) -> None:
        """Starts whatever is due today by each club's own clock, and never an earlier day's."""
        now, db = now or datetime.now(UTC), self.app.db
        known: dict[int, list[Delivery]] = defaultdict(list)
        for each in await schedules.deliveries_since(db, str(now.date() - timedelta(days=2))):
            known[each.guild_id].append(each)
        for schedule in await schedules.running_schedules(db):
            day = calendar.local_time(schedule, now).date()
            wanted = calendar.due_slots(schedule, now)
            planned = {each.slot for each in known[schedule.guild_id] if each.day == str(day)}
            unfinished = any(not each.finished for each in known[schedule.guild_id])
            if (wanted - planned or unfinished) and self._refused.get(
                schedule.guild_id
            ) != schedule._replace(problem=""):
                self.start(schedule, day, wanted)

    def start(self, schedule: Schedule, day: date, slots: set[int]) -> asyncio.Task[None]:
        """slots: 0 for the day's climbs, and RECAP_SLOT."""
        guild_id = schedule.guild_id
        if guild_id not in self._rounds:
            self._rounds[guild_id] = asyncio.create_task(self._round(schedule, day, slots))
            self._rounds[guild_id].add_done_callback(lambda _: self._rounds.pop(guild_id))
        return self._rounds[guild_id]

    async def wait(self) -> None:
        await asyncio.gather(*self._rounds.values(), return_exceptions=True)

    async def stop(self) -> None:
        for task in self._rounds.values():
            task.cancel()
        await self.wait()

    async def _round(self, schedule: Schedule, day: date, slots: set[int]) -> None:
        guild = self.client.get_guild(schedule.guild_id)
        if guild is None or guild.unavailable:
            return
        try:
            problem = obstacle(guild, schedule) or await self._deliver(schedule, day, slots)
            await schedules.save_problem(self.app.db, schedule.guild_id, problem)
        except Exception:
            log.exception("The daily post of server %d failed.", schedule.guild_id)

    async def _deliver(self, schedule: Schedule, day: date, slots: set[int]) -> str:
        """Gives what went wrong, if anything."""
        try:
            with self._counted_as_unsent():
                async with self._sending:
                    if self.app.workers.refusing:
                        return schedule.problem
                    with self.app.in_hand():
                        deliveries = await self._plan(schedule, day, slots)
                        sent = [await self._send(schedule, each, str(day)) for each in deliveries]
            await self._all_sent.wait()  # every club's message goes before anyone's reactions
            async with self._finishing:
                for each in sent:
                    await self._finish(schedule, each)
        except (discord.Forbidden, discord.NotFound, UserError) as error:
            self._refused[schedule.guild_id] = schedule._replace(problem="")
            if isinstance(error, UserError):
                return str(error)
            gone = isinstance(error, discord.NotFound)
            return (
                "Its channel was deleted." if gone else "Cruxbot lacks a permission in its channel."
            )
        except FAULTS as error:
            log.warning("The daily post of server %d waits: %s", schedule.guild_id, error)
            return "Discord did not answer; Cruxbot tries again every minute."
        return ""

    @contextmanager
    def _counted_as_unsent(self) -> Iterator[None]:
        self._unsent += 1
        self._all_sent.clear()
        try:
            yield
        finally:
            self._unsent -= 1
            if not self._unsent:
                self._all_sent.set()

    async def _plan(self, schedule: Schedule, day: date, slots: set[int]) -> list[Delivery]:
        """Plans what is not yet planned, and gives all that is unfinished."""
        app, guild_id = self.app, schedule.guild_id
        planned = await schedules.deliveries_of(app.db, guild_id, str(day))
        slots = slots - {each.slot for each in planned}
        climbs = []
        if 0 in slots:
            profile, seen = (
                await load_profile(app.db, guild_id),
                await posts.fingerprints(app.db, guild_id),
            )
            choose = partial(daily.choose_climbs, app.engine, schedule, profile, str(day), seen)
            for slot, answer in enumerate(await app.workers.in_background(choose)):
                ping = f" <@&{schedule.role_id}>" if schedule.role_id and not slot else ""
                rung = f": {daily.RUNGS[slot]}" if schedule.ladder else ""
                climbs.append(
                    post_of(
                        answer,
                        guild_id,
                        schedule.channel_id,
                        None,
                        f"**Climb of the day{rung}**{ping}",
                    )
                )
        if slots:
            await schedules.plan_deliveries(app.db, schedule, str(day), climbs, slots - {0})
        return await schedules.unfinished_deliveries(app.db, guild_id)

    async def _send(self, schedule: Schedule, delivery: Delivery, today: str) -> Delivery:
        db = self.app.db
        if delivery.message_id:
            return delivery
        kind = "recap" if delivery.slot == RECAP_SLOT else f"no. {delivery.slot + 1}"
        tried_before = delivery.tried_at is not None
        mark = f"{delivery.day} · {kind}"
        message = await self._card(schedule, delivery) if delivery.day == today else None

        async def attempt() -> int | None:
            nonlocal delivery
            if found := await self._look_for(delivery, mark):
                return found
            if message is None:
                return None
            lead, card = message
            card.embed.set_author(name=mark)
            tried_at = delivery.tried_at or time.time()
            delivery = delivery._replace(channel_id=schedule.channel_id, tried_at=tried_at)
            await schedules.save_delivery(db, delivery)
            roles = [discord.Object(schedule.role_id)] if schedule.role_id else []
            sent = await self.client.get_partial_messageable(delivery.channel_id).send(
                lead,
                nonce=f"{crc32(f'{delivery.guild_id} {mark}'.encode()):08x}{delivery.guild_id:x}",
                allowed_mentions=discord.AllowedMentions(everyone=False, users=False, roles=roles),
                **card.parts(),
            )
            return sent.id

        with self.app.ledger.publishing():
            message_id = await retrying(attempt)
            delivery = delivery._replace(message_id=message_id)
            await schedules.save_delivery(db, delivery)
        if (
            tried_before and message_id and delivery.post_id
        ):  # it may have been out, gathering votes
            await reconcile_post(self.app, self.client, delivery.channel_id, message_id)
        return delivery

    async def _card(self, schedule: Schedule, delivery: Delivery) -> tuple[str | None, Card] | None:
        app = self.app
        profile = await load_profile(app.db, delivery.guild_id)
        if post := await posts.by_id(app.db, delivery.post_id or 0):
            card = await app.workers.in_background(
                lambda: climb_card(answer_of(app.engine, post), profile)
            )
            return post.lead, card
        week = calendar.week_before(schedule, date.fromisoformat(delivery.day))
        recap = await daily.recap(app.db, delivery.guild_id, *week)
        return (None, recap_card(recap, delivery.guild_id, profile.scale)) if recap else None

    async def _look_for(self, delivery: Delivery, mark: str) -> int | None:
        if delivery.tried_at is None:
            return None
        channel = self.client.get_partial_messageable(delivery.channel_id)
        since = datetime.fromtimestamp(delivery.tried_at - CLOCK_SLACK_SECONDS, UTC)
        with suppress(discord.NotFound):  # the channel is gone, and any message with it
            async for message in channel.history(limit=1000, after=since):
                own = self.client.user and message.author.id == self.client.user.id
                if own and any(embed.author.name == mark for embed in message.embeds):
                    return message.id
        return None

    async def _finish(self, schedule: Schedule, delivery: Delivery) -> None:
        post = await posts.by_id(self.app.db, delivery.post_id or 0)
        if post and delivery.message_id:
            channel = self.client.get_partial_messageable(delivery.channel_id)
            # The message may be deleted, or the thread already there from before a restart.
            try:
                await add_vote_reactions(channel.get_partial_message(delivery.message_id))
                if schedule.thread:
                    name = clip(f"Beta: {post.name or delivery.day}", 100)
                    start = self.client.http.start_thread_with_message
                    await retrying(
                        partial(
                            start,
                            channel.id,
                            delivery.message_id,
                            name=name,
                            auto_archive_duration=1440,
                        )
                    )
            except discord.DiscordServerError:
                raise
            except discord.HTTPException as error:
                log.info("A daily post of server %d is left as it is: %s", schedule.guild_id, error)
        await schedules.save_delivery(self.app.db, delivery._replace(finished=True))
