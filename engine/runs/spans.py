"""Turns a trace into spans: the run, its turns, and their calls. No prompt, reply or source is included."""

import logging
import os
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor, SpanExportResult
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, set_span_in_context

from engine.records.events import Call, Event, Fault, Rejection, Spoke, Started, Stopped
from engine.runs.store import Label
from engine.runs.timing import began

_PATIENCE_SECONDS = 3
_PROVIDER_NAMES = {"azure": "azure.ai.openai", "gemini": "gcp.gemini"}
"""Where OpenTelemetry's conventions name a provider otherwise than Moot does."""


def send_spans(label: Label, events: Sequence[Event]) -> bool:
    """Whether the collector took them."""
    starts = [at for at, event in enumerate(events) if isinstance(event.content, Started)]
    if not starts:
        return True
    # A provider of our own: the global one would also carry AutoGen's spans, which quote whole messages.
    service = {"service.name": os.environ.get("OTEL_SERVICE_NAME") or "moot"}
    provider = TracerProvider(resource=Resource.create(service), shutdown_on_exit=False)
    finished = InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(finished))
    _run_span(provider.get_tracer("moot"), label, events[starts[-1] :])
    if not (spans := finished.get_finished_spans()):
        return True
    # The exporter logs every retry; the caller says in one line that it failed.
    logging.getLogger("opentelemetry.exporter").setLevel(logging.CRITICAL)
    has_timeout = any(os.environ.get(f"OTEL_EXPORTER_OTLP_{part}TIMEOUT") for part in ("", "TRACES_"))
    exporter = OTLPSpanExporter(timeout=None if has_timeout else _PATIENCE_SECONDS)
    return exporter.export(spans) is SpanExportResult.SUCCESS


def _run_span(tracer: Tracer, label: Label, events: Sequence[Event]) -> None:
    run = tracer.start_span(f"moot {label.kind}", start_time=_nanoseconds(events[0].timestamp))
    _describe(run, "moot", run_id=label.run_id, parent_run_id=label.parent_run_id, mode=label.mode)
    leading_up: defaultdict[str, list[Event]] = defaultdict(list)
    for event in events:
        match content := event.content:
            case Call() | Fault():
                leading_up[event.sender].append(event)
            case Rejection():
                leading_up[event.receiver].append(event)
            case Spoke():
                work, turn = leading_up.pop(event.sender, []), content.turn
                span = tracer.start_span(
                    f"{event.sender} {turn.action}",
                    set_span_in_context(run),
                    start_time=_nanoseconds(min(map(began, [*work, event]))),
                )
                _describe(span, "moot", role=event.sender, round=turn.round, objections=len(turn.objections))
                _add_work(tracer, span, work)
                span.end(_nanoseconds(event.timestamp))
            case Stopped():
                _describe(run, "moot", status=content.status, stop_reason=content.stop_reason)
                run.set_status(StatusCode.OK if content.status == "complete" else StatusCode.ERROR)
    for unfinished in leading_up.values():
        _add_work(tracer, run, unfinished)
    run.end(_nanoseconds(events[-1].timestamp))


def _add_work(tracer: Tracer, parent: Span, work: Sequence[Event]) -> None:
    for event in work:
        match content := event.content:
            case Call():
                provider, _, model = content.model.partition(":")
                model = model or provider
                span = tracer.start_span(
                    f"chat {model}",
                    set_span_in_context(parent),
                    SpanKind.CLIENT,
                    {
                        "gen_ai.operation.name": "chat",
                        "gen_ai.provider.name": _PROVIDER_NAMES.get(provider, provider),
                        "gen_ai.request.model": model,
                    },
                    start_time=_nanoseconds(began(event)),
                )
                _describe(
                    span,
                    "gen_ai.usage",
                    input_tokens=content.prompt_tokens,
                    output_tokens=content.completion_tokens,
                )
                _describe(span, "moot", role=event.sender, task=content.task, cost_usd=content.cost_usd)
                span.end(_nanoseconds(event.timestamp))
            case Fault() | Rejection():
                parent.add_event(content.type, {"moot.task": content.task}, _nanoseconds(event.timestamp))


def _describe(span: Span, prefix: str, **values: str | float | None) -> None:
    span.set_attributes({f"{prefix}.{name}": value for name, value in values.items() if value is not None})


def _nanoseconds(moment: datetime) -> int:
    return round(moment.timestamp() * 1e6) * 1000
