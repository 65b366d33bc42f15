"""A stand-in for Discord's HTTP API and gateway, on the loopback address."""

import asyncio
import json
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from aiohttp import BodyPartReader, web
from discord.utils import time_snowflake, utcnow

from benchmarks import fake_payloads as payloads
from benchmarks.fake_payloads import BOT_ID, Json

API = "/api/v10"
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


@dataclass
class Message:
    id: int
    channel_id: int
    body: Json = field(default_factory=dict)
    files: list[bytes] = field(default_factory=list)
    reactions: dict[tuple[str, bool], set[int]] = field(default_factory=lambda: defaultdict(set))


@dataclass
class Exchange:
    """One interaction, and when the bot acknowledged and answered it."""

    message: Message
    sent_at: float
    acknowledged_at: float = 0
    answered: asyncio.Future[float] = field(default_factory=asyncio.Future)


@dataclass
class Fault:
    """What the next matching requests get instead of their answer."""

    method: str
    path_part: str
    status: int  # 0 drops the connection
    code: int = 0
    times: int = 1
    after_effect: bool = False  # Discord did it, but the answer never arrives


@dataclass(frozen=True)
class Call:
    at: float
    method: str
    path: str
    body: Any


class FakeDiscord:
    """Guild n has one channel, with the id `channel_of(n)`."""

    def __init__(self, guilds: int = 1) -> None:
        self.guilds = [payloads.FIRST_GUILD + number for number in range(guilds)]
        self.unavailable: set[int] = set()
        self.messages: dict[int, Message] = {}
        self.calls: list[Call] = []
        self.faults: list[Fault] = []
        self.commands: list[Json] = []
        self.honour_nonces = True
        self.connected = asyncio.Event()
        self.port = 0
        self._nonces: dict[str, int] = {}
        self._exchanges: dict[str, Exchange] = {}
        self._socket: web.WebSocketResponse | None = None
        self._sequence, self._last_id = count(1), 0

    async def __aenter__(self) -> FakeDiscord:
        app = web.Application(middlewares=[self._observe], client_max_size=2**25)
        message = API + "/channels/{channel}/messages/{message}"
        original = API + "/webhooks/{app}/{token}/messages/@original"
        app.add_routes(
            [
                web.get("/", self._gateway),
                web.get(API + "/users/@me", _fixed(payloads.user(BOT_ID))),
                web.get(API + "/oauth2/applications/@me", _fixed(payloads.application())),
                web.put(API + "/applications/{app}/commands", self._sync),
                web.post(API + "/interactions/{id}/{token}/callback", self._callback),
                web.patch(original, self._answer),
                web.delete(original, _fixed({})),
                web.post(API + "/webhooks/{app}/{token}", self._answer),
                web.post(API + "/channels/{channel}/messages", self._send),
                web.get(API + "/channels/{channel}/messages", self._history),
                web.get(message, self._fetch),
                web.patch(message, self._fetch),
                web.post(message + "/threads", _fixed({})),
                web.put(message + "/reactions/{emoji}/@me", self._add_reaction),
                web.get(message + "/reactions/{emoji}", self._reactors),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def interact(
        self, kind: int, data: Json, user: int, guild: int, on: Message | None = None
    ) -> Exchange:
        guild_id = self.guilds[guild]
        message = Message(self._new_id(), payloads.channel_of(guild_id))
        event = payloads.interaction(message.id, kind, data, user, guild_id)
        if on:
            event["message"] = payloads.message(on.id, on.channel_id, on.body, on.reactions)
        exchange = self._exchanges[event["token"]] = Exchange(message, time.perf_counter())
        await self.dispatch("INTERACTION_CREATE", event)
        return exchange

    async def slash(self, name: str, user: int = 1, guild: int = 0, **options: object) -> Exchange:
        return await self.interact(2, payloads.command(name, options), user, guild)

    async def click(self, on: Message, custom_id: str, user: int = 1, guild: int = 0) -> Exchange:
        return await self.interact(
            3, {"custom_id": custom_id, "component_type": 2}, user, guild, on
        )

    async def react(
        self, on: Message, user: int, emoji: str, add: bool = True, burst: bool = False
    ) -> None:
        """While the bot is away, it changes the message and tells nobody."""
        users = on.reactions[emoji, burst]
        if add != (user in users):
            (users.add if add else users.discard)(user)
            event = payloads.reaction(on.id, on.channel_id, user, emoji, burst)
            await self.dispatch(f"MESSAGE_REACTION_{'ADD' if add else 'REMOVE'}", event)

    async def dispatch(self, name: str, data: Json) -> None:
        await self.signal({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    async def signal(self, frame: Json) -> None:
        if self._socket is not None:
            with suppress(ConnectionError):
                await self._socket.send_json(frame)

    def forget(self) -> None:
        for kept in (self.calls, self.messages, self._exchanges):
            kept.clear()

    def posts(self, guild: int = 0) -> list[Message]:
        channel_id = payloads.channel_of(self.guilds[guild])
        return [each for each in self.messages.values() if each.channel_id == channel_id]

    async def _gateway(self, request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            operation = json.loads(frame.data)["op"] if frame.type is web.WSMsgType.TEXT else 0
            if operation == 1:
                await socket.send_json({"op": 11})
            elif operation == 2:
                self._socket = socket
                await self.dispatch("READY", payloads.ready(self.guilds, self.port))
                for guild_id in set(self.guilds) - self.unavailable:
                    await self.dispatch("GUILD_CREATE", payloads.guild(guild_id))
                self.connected.set()
            elif operation == 6:
                self._socket = socket
                await self.dispatch("RESUMED", {})
                self.connected.set()
        if self._socket is socket:
            self._socket = None
            self.connected.clear()
        return socket

    @web.middleware
    async def _observe(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            body, files = await _read(request)
        except ConnectionError, ValueError:  # the bot was killed while it was sending
            return web.Response(status=400)
        request[_BODY], request[_FILES] = body, files
        self.calls.append(
            Call(time.perf_counter(), request.method, request.path.removeprefix(API), body)
        )
        for fault in self.faults:
            if fault.times and fault.method == request.method and fault.path_part in request.path:
                fault.times -= 1
                if fault.after_effect:
                    await handler(request)
                if not fault.status and request.transport:
                    request.transport.abort()
                refusal = {"code": fault.code, "message": "A fault", "retry_after": 0.05}
                return _json(refusal, fault.status or 500)
        try:
            return await handler(request)
        except KeyError:
            return _json({"code": 10008, "message": "Unknown Message"}, 404)

    async def _sync(self, request: web.Request) -> web.StreamResponse:
        self.commands = request[_BODY]
        filled = {"description": "", "application_id": str(BOT_ID)}
        return _json([filled | each | {"id": str(n)} for n, each in enumerate(self.commands, 1)])

    async def _callback(self, request: web.Request) -> web.StreamResponse:
        exchange, body = self._exchanges[request.match_info["token"]], request[_BODY]
        exchange.acknowledged_at = time.perf_counter()
        if body["type"] != 5:
            exchange.message.body = body["data"]
            exchange.answered.set_result(exchange.acknowledged_at)
        return _json({"interaction": {"id": request.match_info["id"], "type": 2}})

    async def _answer(self, request: web.Request) -> web.StreamResponse:
        exchange = self._exchanges[request.match_info["token"]]
        message = exchange.message
        message.body, message.files = request[_BODY], request[_FILES]
        self.messages[message.id] = message
        if not exchange.answered.done():
            exchange.answered.set_result(time.perf_counter())
        return _message(message)

    async def _send(self, request: web.Request) -> web.StreamResponse:
        nonce = request[_BODY]["nonce"]
        if not (self.honour_nonces and nonce in self._nonces):
            message = Message(
                self._new_id(), int(request.match_info["channel"]), request[_BODY], request[_FILES]
            )
            self.messages[message.id], self._nonces[nonce] = message, message.id
        return _message(self.messages[self._nonces[nonce]])

    async def _history(self, request: web.Request) -> web.StreamResponse:
        channel_id, after = int(request.match_info["channel"]), int(request.query["after"])
        found = sorted(
            m.id for m in self.messages.values() if m.channel_id == channel_id and m.id > after
        )
        page = [self.messages[each] for each in found[: int(request.query["limit"])]]
        return _json(
            [payloads.message(m.id, m.channel_id, m.body, m.reactions) for m in page[::-1]]
        )

    async def _fetch(self, request: web.Request) -> web.StreamResponse:
        message = self.messages[int(request.match_info["message"])]
        message.body |= request[_BODY] or {}
        return _message(message)

    async def _add_reaction(self, request: web.Request) -> web.StreamResponse:
        await self.react(
            self.messages[int(request.match_info["message"])], BOT_ID, request.match_info["emoji"]
        )
        return web.Response(status=204)

    async def _reactors(self, request: web.Request) -> web.StreamResponse:
        message, query = self.messages[int(request.match_info["message"])], request.query
        users = message.reactions[request.match_info["emoji"], query.get("type") == "1"]
        page = sorted(each for each in users if each > int(query.get("after", 0)))
        return _json([payloads.user(each) for each in page[: int(query["limit"])]])

    def _new_id(self) -> int:
        self._last_id = max(self._last_id + 1, time_snowflake(utcnow()))
        return self._last_id


_BODY: web.RequestKey[Any] = web.RequestKey("body")
_FILES: web.RequestKey[list[bytes]] = web.RequestKey("files")


async def _read(request: web.Request) -> tuple[Any, list[bytes]]:
    if request.content_type != "multipart/form-data":
        return await request.json() if request.can_read_body else None, []
    reader, parts = await request.multipart(), []
    while isinstance(part := await reader.next(), BodyPartReader):
        parts.append(bytes(await part.read()))
    return json.loads(parts[0]), parts[1:]


def _json(data: object, status: int = 200) -> web.Response:
    headers = {"Content-Type": "application/json", "Via": "fake"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def _message(message: Message) -> web.Response:
    return _json(payloads.message(message.id, message.channel_id, message.body, message.reactions))


def _fixed(data: Json) -> Handler:
    async def handler(_: web.Request) -> web.StreamResponse:
        return _json(data)

    return handler
