"""A run as OpenTelemetry spans, for those who name a collector."""

import logging
import os

from engine.errors import InputError
from engine.runs.store import Run

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
_log = logging.getLogger(__name__)


def export_spans(run: Run) -> None:
    """Send what happened since the run last started. A failure is a warning: the run itself is safe."""
    if (
        not any(os.environ.get(name) for name in _ENDPOINTS)
        or os.environ.get("OTEL_TRACES_EXPORTER") == "none"
    ):
        return
    try:
        from engine.runs.spans import send_spans
    except ImportError:
        _log.warning("An OTLP endpoint is set, but no spans were sent: install Moot with its `otel` extra.")
        return
    try:
        cause = None if send_spans(run.label(), run.events()) else "the collector did not take them"
    except (InputError, OSError, ValueError) as error:
        cause = str(error)
    if cause:
        _log.warning("No spans were sent for run %s: %s. Check %s.", run.id, cause, _ENDPOINTS[0])
