"""A run's record: the timeline, each role's share, and the audit."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from engine.records.events import Call, Event, Fault, Rejection, Spoke
from engine.records.usage import Usage
from engine.render.narration import clock, incident, turn_remarks, turn_summary
from engine.render.run_views.screen import BLANK, Line, columns, heading, indented, styled
from engine.render.run_words import RunWords
from engine.runs.audit.report import Audit
from engine.runs.store import Label
from engine.runs.timing import elapsed, sequential_steps, wall_seconds
from engine.runs.trace import calls_in
from engine.runs.usage_by_role import Share, usage_by_role
from engine.safe import one_line

_MARGIN = 12


def timeline_lines(t: RunWords, label: Label, events: Sequence[Event]) -> Iterator[Line]:
    about = t.comma.join([label.kind, t(label.mode), f"{label.created_at.astimezone():%Y-%m-%d %H:%M:%S}"])
    yield heading(one_line(t.gettext("Run {run}: {about}", run=label.run_id, about=about)))
    yield from (Line(styled(one_line(label.subject)), most_rows=2), BLANK)
    for number, (event, seconds) in enumerate(zip(events, elapsed(events), strict=True), start=1):
        said = Text.assemble((f"{number:>4} {clock(seconds):>5}  ", "dim"), _said(t, event))
        yield Line(said, _MARGIN + 2, most_rows=3)
        for remark in turn_remarks(t, event.content.turn) if isinstance(event.content, Spoke) else []:
            yield Line(Text.assemble(" " * (_MARGIN + 2), remark.head, remark.body), _MARGIN + 4, most_rows=2)
    yield from _usage_lines(t, events)


def _said(t: RunWords, event: Event) -> Text:
    parties = one_line(f"{t(event.sender)} -> {t(event.receiver)}") + t.colon
    match content := event.content:
        case Spoke():
            turn = content.turn
            action = one_line(t.action(turn.action))
            if turn.round:
                action = t.gettext("{action}, round {round}", action=action, round=turn.round)
            return Text.assemble((parties, "bold"), f"[{action}] {turn_summary(t, turn)}")
        case Call():
            parts = [t.gettext("{task} call", task=content.task)]
            if content.tokens is not None:
                parts.append(t.tokens(content.tokens))
            parts.append(t.seconds(content.seconds))
            if content.finish_reason != "stop":
                parts.append(t.gettext("ended by {reason}", reason=content.finish_reason))
            return Text(parties + one_line(t.comma.join(parts)), "dim")
        case _:
            style = "yellow" if isinstance(content, Fault | Rejection) else ""
            return Text(parties + incident(t, content), style)


def _usage_lines(t: RunWords, events: Sequence[Event]) -> Iterator[Line]:
    roles = usage_by_role(events)
    if not roles:
        yield from (BLANK, Line(Text(t.gettext("No model was called."))))
        return
    header = [
        t.gettext("ROLE"), t.gettext("CALLS"), t.gettext("TOKENS"), t.gettext("COST"), t.gettext("TIME"),
        t.gettext("REJECTED"),
    ]  # fmt: skip
    rows = [[Text(name, "bold") for name in header]]
    for used in roles:
        cells = [
            one_line(t(used.role)),
            _share(t, used.calls, "{:,}".format),
            _share(t, used.tokens, "{:,}".format),
            _share(t, used.cost_usd, "${:.4f}".format),
            _share(t, used.seconds, t.seconds),
            str(used.rejections),
        ]
        rows.append([Text(cell) for cell in cells])
    usage = Usage.of(calls_in(events))
    totals = [
        t.ngettext(
            "{calls} in {count:,} sequential step",
            "{calls} in {count:,} sequential steps",
            sequential_steps(events),
            calls=t.calls(usage.calls),
        ),
        t.gettext("tokens unknown") if usage.tokens is None else t.tokens(usage.tokens),
        t.gettext("cost unknown") if usage.cost_usd is None else f"${usage.cost_usd:.4f}",
        t.seconds(wall_seconds(events)),
    ]
    yield from (BLANK, *columns(rows, right_from=1), BLANK, Line(Text(t.sentence(t.comma.join(totals)))))


def _share(t: RunWords, share: Share, written: Callable[[float], str]) -> str:
    if share.amount is None:
        return t.pgettext("run", "unknown")
    return written(share.amount) + ("" if share.fraction is None else f" {share.fraction:4.0%}")


def audit_lines(t: RunWords, audit: Audit) -> Iterator[Line]:
    yield heading(t.gettext("Audit of run {run}", run=audit.run_id))
    if not audit.complete:
        caveat = t.gettext("The run is incomplete, so what it had yet to use is not counted as lost.")
        yield Line(Text(caveat, "yellow"))
    for question, findings in [
        (t.gettext("Where was information lost?"), audit.lost),
        (t.gettext("Where was something unsupported added?"), audit.unsupported),
        (t.gettext("Which step idled?"), audit.idle),
    ]:
        yield from (BLANK, heading(question))
        if not findings:
            yield Line(Text("  " + t.gettext("Nothing found."), "green"))
        for finding in findings:
            who = t.gettext("{role}, event {event}", role=t(finding.role), event=finding.event)
            said = Text.assemble(styled(one_line(who) + t.colon, "yellow"), one_line(finding.message))
            yield from indented(said, 2, hang=2)
