"""A run's record: the timeline, each role's share, and the audit."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from engine.records.events import Call, Event, Fault, Rejection, Spoke
from engine.records.usage import Usage
from engine.render.narration import clock, counted, incident, turn_remarks, turn_summary
from engine.render.run_views.screen import BLANK, Line, columns, heading, indented, styled
from engine.runs.audit.report import Audit
from engine.runs.shares import Share, role_shares
from engine.runs.store import Label
from engine.runs.timing import elapsed, sequential_steps, wall_seconds
from engine.runs.trace import calls_in
from engine.safe import one_line

_MARGIN = 12


def timeline_lines(label: Label, events: Sequence[Event]) -> Iterator[Line]:
    started = f"{label.created_at.astimezone():%Y-%m-%d %H:%M:%S}"
    yield heading(one_line(f"Run {label.run_id}: {label.kind}, {label.mode}, {started}"))
    yield from (Line(styled(one_line(label.subject)), most_rows=2), BLANK)
    for number, (event, seconds) in enumerate(zip(events, elapsed(events), strict=True), start=1):
        said = Text.assemble((f"{number:>4} {clock(seconds):>5}  ", "dim"), _said(event))
        yield Line(said, _MARGIN + 2, most_rows=3)
        for remark in turn_remarks(event.content.turn) if isinstance(event.content, Spoke) else []:
            yield Line(Text.assemble(" " * (_MARGIN + 2), remark.head, remark.body), _MARGIN + 4, most_rows=2)
    yield from _share_lines(events)


def _said(event: Event) -> Text:
    parties = one_line(f"{event.sender} -> {event.receiver}:")
    match content := event.content:
        case Spoke():
            turn = content.turn
            action = one_line(turn.action) + (f", round {turn.round}" if turn.round else "")
            return Text.assemble((parties, "bold"), f" [{action}] {turn_summary(turn)}")
        case Call():
            tokens = content.tokens
            size = "" if tokens is None else f", {counted(tokens, 'token')}"
            cut = "" if content.finish_reason == "stop" else f", ended by {content.finish_reason}"
            return Text(one_line(f"{parties} {content.task} call{size}, {content.seconds:.1f} s{cut}"), "dim")
        case _:
            style = "yellow" if isinstance(content, Fault | Rejection) else ""
            return Text(f"{parties} {incident(content)}", style)


def _share_lines(events: Sequence[Event]) -> Iterator[Line]:
    shares = role_shares(events)
    if not shares:
        yield from (BLANK, Line(Text("No model was called.")))
        return
    rows = [[Text(name, "bold") for name in ("ROLE", "CALLS", "TOKENS", "COST", "TIME", "REJECTED")]]
    for share in shares:
        cells = [
            one_line(share.role),
            _share(share.calls, "{:,}".format),
            _share(share.tokens, "{:,}".format),
            _share(share.cost_usd, "${:.4f}".format),
            _share(share.seconds, "{:.1f} s".format),
            str(share.rejections),
        ]
        rows.append([Text(cell) for cell in cells])
    usage = Usage.of(calls_in(events))
    tokens = usage.tokens
    totals = [
        f"{counted(usage.calls, 'call')} in {counted(sequential_steps(events), 'sequential step')}",
        "tokens unknown" if tokens is None else counted(tokens, "token"),
        "cost unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}",
        f"{wall_seconds(events):.1f} s",
    ]
    yield from (BLANK, *columns(rows, right_from=1), BLANK, Line(Text(", ".join(totals) + ".")))


def _share(share: Share, written: Callable[[float], str]) -> str:
    if share.amount is None:
        return "unknown"
    return written(share.amount) + ("" if share.fraction is None else f" {share.fraction:4.0%}")


def audit_lines(audit: Audit) -> Iterator[Line]:
    yield heading(f"Audit of run {audit.run_id}")
    if not audit.complete:
        yield Line(Text("The run is incomplete, so what it had yet to use is not counted as lost.", "yellow"))
    for question, findings in [
        ("Where was information lost?", audit.lost),
        ("Where was something unsupported added?", audit.unsupported),
        ("Which step idled?", audit.idle),
    ]:
        yield from (BLANK, heading(question))
        if not findings:
            yield Line(Text("  Nothing found.", "green"))
        for finding in findings:
            who = styled(one_line(f"{finding.role}, event {finding.event}:"), "yellow")
            yield from indented(Text.assemble(who, " ", one_line(finding.message)), 2, hang=2)
