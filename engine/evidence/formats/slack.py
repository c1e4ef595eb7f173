"""A Slack channel's messages as who said what and when, with each thread kept together."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from engine.evidence.formats.extract import Extract
from engine.language import translatable

Message = dict[str, Any]
MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)
"""What JSON of another shape raises."""

_TIMESTAMP = re.compile(r"\d{9,10}\.\d{6}")
_LINK = re.compile(r"<((?:[@#!]|\w{2,20}:)[^<>|\s]{1,2000})(?:\|([^<>]{0,2000}))?>")
_STRUCK = re.compile(r"(?<![\w~])~([^\s~](?:[^~\n]{0,500}[^\s~])?)~(?![\w~])", re.ASCII)
_COMINGS_AND_GOINGS = {"channel_join", "channel_leave", "group_join", "group_leave"}
_FILE_NOT_READ = translatable(
    "files shared in Slack were not read, since an export only links to them: {detail}"
)
_UNKNOWN_USER = translatable("some people appear by id, since no users.json names them: {detail}")


class Person(NamedTuple):
    name: str
    title: str = ""


People = dict[str, Person]


def people_in(users: Sequence[dict[str, Any]]) -> People:
    return {user["id"]: _person(user, user.get("profile") or {}) for user in users}


def _person(user: dict[str, Any], profile: dict[str, Any]) -> Person:
    names = (user.get("real_name"), profile.get("real_name"), profile.get("display_name"), user.get("name"))
    return Person(next(filter(None, names), user["id"]), profile.get("title") or "")


def are_messages(value: object) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(each, dict) and _TIMESTAMP.fullmatch(str(each.get("ts"))) for each in value)
        and any(each.get("type") == "message" for each in value)
    )


def write_channel(extract: Extract, channel: str | None, messages: Sequence[Message], people: People) -> None:
    extract.attribute(None, None)
    extract.heading(f"#{channel}" if channel else "", 1)
    writer = _Writer(extract, channel, messages, people)
    for message in sorted(messages, key=lambda each: (float(_thread(each)), float(each["ts"]))):
        if message.get("subtype") not in _COMINGS_AND_GOINGS:
            writer.write(message)


def _thread(message: Message) -> str:
    return str(message.get("thread_ts") or message["ts"])


def _moment(timestamp: str) -> datetime:
    return datetime.fromtimestamp(float(timestamp), UTC)


def _date(timestamp: str) -> str:
    return _moment(timestamp).isoformat(timespec="minutes")


def _clock(timestamp: str) -> str:
    return f"{_moment(timestamp):%Y-%m-%d %H:%M} UTC"


class _Writer:
    def __init__(
        self, extract: Extract, channel: str | None, messages: Sequence[Message], people: People
    ) -> None:
        self._extract = extract
        self._channel = f"#{channel} " if channel else ""
        self._people = people
        self._by_time = {message["ts"]: message for message in messages}
        self._profiles = {
            message["user"]: _person({"id": message["user"]}, message["user_profile"])
            for message in messages
            if message.get("user") and message.get("user_profile")
        }
        self._place = ""

    def write(self, event: Message) -> None:
        """An edit or a deletion is an event of its own in some exports, and holds the earlier wording."""
        message = event.get("message") or event
        earlier = event.get("previous_message") or event.get("original") or {}
        self._place = self._channel + _clock(event["ts"])
        author = self._author(earlier | message)
        date = _date(event["ts"])
        label = f"[{_clock(event['ts'])}] {author.name}" + (f" ({author.title})" if author.title else "")
        if _thread(event) != event["ts"]:
            parent = self._by_time.get(_thread(event)) or {"user": event.get("parent_user_id")}
            starter = f" by {self._author(parent).name}" if parent.get("user") else ""
            label += f", in the thread begun{starter} at {_clock(_thread(event))}"
        if message.get("edited") or event.get("subtype") == "message_changed":
            label += ", edited"
        if event.get("subtype") != "message_deleted":
            self._extract.attribute(author.name, date)
            self._say(label, self._text(message) + self._files(message) + self._reactions(message))
        if earlier and (
            event.get("subtype") == "message_deleted" or earlier.get("text") != message.get("text")
        ):
            self._extract.attribute(author.name, date, older=True)
            self._say(f"{author.name}, since changed or deleted", self._text(earlier))
        for card in message.get("attachments") or []:
            self._card(card, author, event["ts"])

    def _say(self, label: str, text: str) -> None:
        if text.strip():
            for line in f"{label}: {text.strip()}".split("\n"):
                self._extract.paragraph(line, self._place)

    def _card(self, card: Message, sharer: Person, timestamp: str) -> None:
        """A shared message, a link's preview or an app's report: not the words of whoever posted it."""
        fields = [
            f"{field.get('title') or ''} {field.get('value') or ''}" for field in card.get("fields") or []
        ]
        parts = [
            card.get("pretext"),
            card.get("title"),
            card.get("text"),
            *fields,
            *_texts(card.get("blocks")),
        ]
        origin = card.get("author_name") or card.get("service_name")
        self._extract.attribute(origin, None if origin else _date(timestamp))
        label = f"[{_clock(timestamp)}] Shared by {sharer.name}" + (f", from {origin}" if origin else "")
        self._say(label, self._plain("\n".join(filter(None, parts)) or card.get("fallback") or ""))

    def _author(self, message: Message) -> Person:
        bot = message.get("username") or (message.get("bot_profile") or {}).get("name")
        user = message.get("user") or (message.get("comment") or {}).get("user")
        if user and (user in self._people or not bot):
            return self._user(user)
        return Person(bot or message.get("bot_id") or "Slack")

    def _user(self, user: str) -> Person:
        if person := self._people.get(user) or self._profiles.get(user):
            return person
        if user == "USLACKBOT":
            return Person("Slackbot")
        self._extract.omit(_UNKNOWN_USER, self._place, user)
        return Person(user)

    def _text(self, message: Message) -> str:
        """Where an app lays out blocks, Slack shows those, and `text` only in notifications."""
        blocks = message.get("blocks") or []
        laid_out = [block for block in blocks if block.get("type") != "rich_text"]
        typed = message.get("text") or ""
        if typed and len(laid_out) < len(blocks):
            return self._plain("\n".join([typed, *_texts(laid_out)]))
        return self._plain("\n".join(_texts(blocks)) or typed)

    def _files(self, message: Message) -> str:
        files = message.get("files") or ([message["file"]] if message.get("file") else [])
        names = [file.get("name") or file.get("title") or file.get("id") or "" for file in files]
        for name in names:
            self._extract.omit(_FILE_NOT_READ, self._place, name)
        return "".join(f" [file: {name}]" for name in names)

    def _reactions(self, message: Message) -> str:
        return "".join(
            f" [:{reaction['name']}: from {', '.join(self._user(user).name for user in reaction['users'])}]"
            for reaction in message.get("reactions") or []
            if reaction.get("users")
        )

    def _plain(self, text: str) -> str:
        text = _STRUCK.sub(r"[struck out: \1]", _LINK.sub(self._link, text))
        return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

    def _link(self, link: re.Match[str]) -> str:
        target, label = link[1], link[2]
        if target.startswith("@"):
            return "@" + (label if label and target[1:] not in self._people else self._user(target[1:]).name)
        if target.startswith("#"):
            return "#" + (label or target[1:])
        if target.startswith("!"):
            return label or "@" + target[1:]
        return f"{label} ({target})" if label and label not in target else label or target


def _texts(node: object) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _texts(child)
    elif isinstance(node, dict) and node.get("type") not in ("actions", "button"):
        if isinstance(node.get("text"), str):
            yield node["text"]
        elif node.get("type") == "rich_text_section":
            yield "".join(_texts(node.get("elements")))
        elif "rows" in node:
            yield from (
                "| " + " | ".join(" ".join(_texts(cell)) for cell in row) + " |" for row in node["rows"]
            )
        else:
            yield from _texts([node.get("text"), node.get("fields"), node.get("elements")])
