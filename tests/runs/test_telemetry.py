import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from engine.records.events import Rejection
from engine.runs.telemetry import export_spans
from tests.runs.builders import call, element, event, make_inputs, spoke, started, stopped, stored

EVENTS = [
    started(),
    call(at=2, seconds=1.5, reply="confidential"),
    event(Rejection(task="draft", call_key="k", problems=["confidential"]), receiver="writer", at=2),
    spoke("writer", "draft", at=3, elements=[element("R1", "confidential")]),
    stopped(4),
]


@pytest.fixture(autouse=True)
def no_outside_collector(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def collector(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.posts.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


def spans_in(body):
    spans = ExportTraceServiceRequest.FromString(body).resource_spans[0].scope_spans[0].spans
    return {span.name: span for span in spans}


def test_spans_nest_and_carry_no_text(tmp_path, collector):
    export_spans(stored(tmp_path, EVENTS, make_inputs("confidential")))
    [(path, body)] = collector.posts
    spans = spans_in(body)
    run, turn, chat = spans["moot prd"], spans["writer draft"], spans["chat m"]
    assert path == "/v1/traces"
    assert (chat.parent_span_id, turn.parent_span_id) == (turn.span_id, run.span_id)
    assert [(span.end_time_unix_nano - span.start_time_unix_nano) / 1e9 for span in (run, turn, chat)] == [
        4,
        2.5,
        1.5,
    ]
    assert {item.key: item.value.int_value for item in chat.attributes}["gen_ai.usage.input_tokens"] == 100
    assert [item.name for item in turn.events] == ["rejection"]
    assert b"confidential" not in body


@pytest.mark.parametrize(
    ("name", "provider", "model"),
    [
        ("azure:my-deployment", "azure.ai.openai", "my-deployment"),
        ("gemini:gemini-2.5-pro", "gcp.gemini", "gemini-2.5-pro"),
        ("ollama:llama3.2:1b", "ollama", "llama3.2:1b"),
    ],
)
def test_a_call_names_its_provider_and_its_bare_model(tmp_path, collector, name, provider, model):
    made = call(at=2)
    made.content.model = name
    export_spans(stored(tmp_path, [started(), made]))
    span = spans_in(collector.posts[0][1])[f"chat {model}"]
    said = {item.key: item.value.string_value for item in span.attributes}
    assert (said["gen_ai.provider.name"], said["gen_ai.request.model"]) == (provider, model)


def test_a_resume_sends_only_its_own_spans(tmp_path, collector):
    export_spans(stored(tmp_path, [*EVENTS[:4], started(9, resumed=True), spoke("arbiter", "rule", at=10)]))
    assert set(spans_in(collector.posts[0][1])) == {"moot prd", "arbiter rule"}


def test_a_refusing_collector_costs_one_warning(tmp_path, collector, caplog):
    collector.status = 400
    export_spans(stored(tmp_path, EVENTS))
    [warning] = caplog.messages
    assert warning.startswith("No spans were sent")


def test_without_the_extra_it_says_what_to_install(tmp_path, collector, caplog, monkeypatch):
    monkeypatch.setitem(sys.modules, "engine.runs.spans", None)
    export_spans(stored(tmp_path, EVENTS))
    assert "`otel` extra" in caplog.text


@pytest.mark.parametrize(("name", "value"), [("OTEL_SDK_DISABLED", "true"), ("OTEL_TRACES_EXPORTER", "none")])
def test_the_standard_switches_turn_it_off(tmp_path, collector, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    export_spans(stored(tmp_path, EVENTS))
    assert collector.posts == []


def test_without_an_endpoint_nothing_is_even_imported(tmp_path):
    script = (
        "import sys, pathlib; from engine.runs.telemetry import Run, export_spans\n"
        "export_spans(Run(pathlib.Path(sys.argv[1]))); sys.exit('opentelemetry' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, stored(tmp_path, EVENTS).path]).returncode == 0
