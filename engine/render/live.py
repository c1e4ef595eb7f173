"""The debate as it happens, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

from engine.records.events import Call, Event, Fault, Lookup, Rejection, Restarted, Spoke, Started
from engine.records.transcript import INHERIT, Turn
from engine.render.narration import clock, hanging, incident, turn_remarks, turn_summary
from engine.render.run_words import RunWords
from engine.safe import one_line, strip_controls

_SPINNER = "-\\|/"
_INDENT = 7
_LINES_A_REMARK = 2
# Rules can fire hundreds of times at once. The result lists them all.
_MOST_BY_RULE = 6


class _Stderr(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit here. A paid run goes on when nobody is watching."""
        self.quiet = True


class LiveView:
    """On a terminal, a growing log above a status line. Anywhere else, one plain line for each thing said."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet or sys.stderr is None
        self._console = _Stderr(stderr=True, soft_wrap=True)
        self._animated = not self._quiet and sys.stderr.isatty() and self._console.is_interactive
        self._live: Live | None = None
        self._began = time.monotonic()
        self._words = RunWords("en")
        self._stage = ""
        self._round = 0
        self._restarted = False
        self._calls = 0
        self._tokens = 0
        self._all_counted = True

    def on_stage(self, speakers: list[str], action: str, round: int) -> None:
        self._enter(round)
        t = self._words
        self._stage = one_line(t.comma.join(map(t, dict.fromkeys(speakers))) + t.aside(t.action(action)))
        if self._animated:
            self._show_status()

    def on_event(self, event: Event) -> None:
        if isinstance(event.content, Started):
            self._words = RunWords(event.content.lang)
        t = self._words
        match content := event.content:
            case Call():
                self._calls += 1
                self._tokens += (content.prompt_tokens or 0) + (content.completion_tokens or 0)
                self._all_counted &= content.tokens is not None
            case Spoke():
                self._tell(event.sender, content.turn)
            case Fault() | Rejection():
                role = event.receiver if isinstance(content, Rejection) else event.sender
                self._say(Text(one_line(t(role)) + t.colon + incident(t, content), "yellow"))
            case Lookup():
                self._say(Text(one_line(t(event.sender)) + t.colon + incident(t, content), "dim"))
            case Restarted():
                self._restarted = True
            case Started():
                if self._restarted:
                    self._say(Text(incident(t, Restarted()).capitalize(), "yellow"))
                elif content.resumed:
                    said = t.gettext("Resumed. Finished calls are reused; the counts below start from here.")
                    self._say(Text(said, "dim"))
            case _:
                self.hide_status()
                # The command reports the error itself, with its remedy.
                ending = incident(t, content.model_copy(update={"error": None})).capitalize()
                self._say(Text(ending + t.comma + self._spent(), "bold"))

    def notice(self, message: str) -> None:
        for line in strip_controls(message).splitlines():
            self._print(Text(line.expandtabs()), indent=0, most_lines=None)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave the terminal to a prompt."""
        was_showing = self._live is not None
        self.hide_status()
        yield
        if was_showing:
            self._show_status()

    def hide_status(self) -> None:
        if self._live:
            with suppress(OSError):
                self._live.stop()
            self._live = None

    def _show_status(self) -> None:
        if self._live is None:
            self._live = Live(
                console=self._console, get_renderable=self._status, transient=True, redirect_stdout=False
            )
            with suppress(OSError):
                self._live.start(refresh=True)

    def _status(self) -> Text:
        spinner = _SPINNER[int(time.monotonic() * 4) % len(_SPINNER)]
        status = Text.assemble(f"{self._time()}  ", (f"{spinner} {self._stage}  ", "cyan"), self._spent())
        status.truncate(self._console.width - 1, overflow="ellipsis")
        return status

    def _tell(self, speaker: str, turn: Turn) -> None:
        t = self._words
        if turn.action != INHERIT:
            self._enter(turn.round)
        line = Text.assemble((one_line(t(speaker)), "bold"), t.colon, turn_summary(t, turn))
        self._say(line if self._animated or not self._calls else line.append(f" [{self._spent()}]"))
        by_rule = 0
        for remark in turn_remarks(t, turn):
            by_rule += remark.by_rule
            if not remark.by_rule or by_rule <= _MOST_BY_RULE:
                self._print(Text.assemble(" " * (_INDENT + 2), remark.head, remark.body), _INDENT + 4)
        if by_rule > _MOST_BY_RULE:
            more = t.gettext("and {count} more from rules", count=by_rule - _MOST_BY_RULE)
            self._print(Text(" " * (_INDENT + 2) + more, "dim"))

    def _enter(self, round: int) -> None:
        if round > self._round:
            self._round = round
            self._print(Text(self._words.pgettext("run", "Round {round}", round=round), "bold cyan"))

    def _time(self) -> str:
        return clock(time.monotonic() - self._began).rjust(_INDENT - 2)

    def _spent(self) -> str:
        t = self._words
        tokens = t.tokens(self._tokens)
        if not self._all_counted:
            tokens = t.gettext("over {tokens}", tokens=tokens)
        return t.calls(self._calls) + (t.comma + tokens if self._tokens else "")

    def _say(self, line: Text) -> None:
        self._print(Text.assemble((self._time(), "dim"), "  ", line))

    def _print(self, line: Text, indent: int = _INDENT + 2, most_lines: int | None = _LINES_A_REMARK) -> None:
        if self._quiet:
            return
        with suppress(OSError):
            if self._animated:
                self._console.print(hanging(line, indent, self._console.width, most_lines))
            else:
                print(line.plain, file=sys.stderr, flush=True)


@contextmanager
def live_view(quiet: bool) -> Iterator[LiveView]:
    view = LiveView(quiet)
    try:
        yield view
    finally:
        view.hide_status()
