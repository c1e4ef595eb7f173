import json
import shutil
from pathlib import Path

import pytest

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.library import Library
from engine.evidence.load import load_document, load_sources

NOON = 1772712000
USERS = [{"id": "U1", "real_name": "Ines Roth", "profile": {"title": "CFO"}}, {"id": "U2", "name": "sam"}]


def stamp(minutes):
    return f"{NOON + 60 * minutes}.000100"


def message(minutes, user, text, **more):
    return {"type": "message", "ts": stamp(minutes), "user": user, "text": text, **more}


def export(*messages):
    Path("slack/hall").mkdir(parents=True)
    Path("slack/users.json").write_text(json.dumps(USERS))
    Path("slack/hall/2026-03-05.json").write_text(json.dumps(messages))


def load(path):
    return load_sources([path], home=Path(".moot"))


@pytest.mark.parametrize("path", ["slack", "slack/hall", "slack/hall/2026-03-05.json", "slack.zip"])
def test_slack_reads_the_same_however_it_is_given(path):
    export(
        message(0, "U2", "Is it &lt;$900 &amp; free?"),
        message(1, "U2", "<@U2> has joined", subtype="channel_join"),
        message(2, "U2", "~5 to ~9 came, see <https://a.example|the list> in <#C1|ops>"),
        message(3, "U1", "<@U2> ~$900~ $700\nin May", thread_ts=stamp(0), edited={"ts": stamp(9)}),
    )
    shutil.make_archive("slack", "zip", "slack")
    (source,) = load(path).sources
    assert source.text.split("\n") == [
        "#hall",
        "[2026-03-05 12:00 UTC] sam: Is it <$900 & free?",
        "[2026-03-05 12:03 UTC] Ines Roth (CFO), in the thread begun by sam at 2026-03-05 12:00 UTC, edited: "
        "@sam [struck out: $900] $700",
        "in May",
        "[2026-03-05 12:02 UTC] sam: ~5 to ~9 came, see the list (https://a.example) in #ops",
        "",
    ]
    fact = Library([source]).passages()[2]
    assert (fact.speaker, fact.date, fact.place) == (
        "Ines Roth",
        "2026-03-05T12:03+00:00",
        "#hall 2026-03-05 12:03 UTC",
    )
    assert fact.context.startswith("Ines Roth")


def test_an_earlier_wording_is_older_and_what_is_missing_is_named():
    export(
        message(0, "U1", "$700", subtype="message_changed", original={"text": "$900"}),
        message(1, "U9", "", files=[{"name": "plan.pdf"}], reactions=[{"name": "+1", "users": ["U2"]}]),
        message(2, "U2", "", attachments=[{"author_name": "Lee", "text": "It seats 80."}]),
    )
    loaded = load("slack")
    assert [
        (fact.speaker, fact.quote.removeprefix("[2026-03-05 12:"))
        for fact in Library(loaded.sources).passages()
    ] == [
        ("Ines Roth", "00 UTC] Ines Roth (CFO), edited: $700"),
        ("Ines Roth", "[older] Ines Roth, since changed or deleted: $900"),
        ("U9", "01 UTC] U9: [file: plan.pdf] [:+1: from sam]"),
        ("Lee", "02 UTC] Shared by sam, from Lee: It seats 80."),
    ]
    for words, warning in zip(["U9", "plan.pdf", "users.json"], loaded.warnings, strict=True):
        assert words in warning


def test_other_json_under_the_same_names_is_left_as_it_is():
    export({"ts": 5, "type": "message"})
    assert [source.format for source in load("slack").sources] == ["json", "json"]
    shutil.make_archive("other", "zip", "slack")
    with pytest.raises(InputError, match="Unpack it"):
        load("other.zip")


def test_a_zip_that_unpacks_too_far_is_refused(monkeypatch):
    export(message(0, "U1", "x" * 9000))
    shutil.make_archive("slack", "zip", "slack")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5000)
    with pytest.raises(InputError, match="unpacks to over"):
        load("slack.zip")


def transcript(*cues, name="call.vtt"):
    timed = (f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{cue}\n\n" for n, cue in enumerate(cues, 1))
    Path(name).write_text("".join(timed), encoding="utf-8")
    return load_document(name)


def test_webvtt_gives_each_voice_its_own_words():
    Path("2026-03-05 call.vtt").write_text(
        "WEBVTT\nKind: captions\n\nNOTE not\nspoken\n\na1/7-0\n00:04.000 --> 00:06.000 align:start\n"
        "<v.loud Ines Roth>R&amp;D needs <b>under</b>\n\n"
        "00:06.5 -> 00:08\n<v Ines Roth><5 ms.</v> <v Sam>No.\n\n"
        "1:00:00.000 --> 1:00:01.000\n42\n"
    )
    facts = Library([load_document("2026-03-05 call.vtt")]).passages()
    assert [(fact.quote, fact.speaker, fact.date, fact.place) for fact in facts] == [
        ("[00:00:04] Ines Roth: R&D needs under <5 ms.", "Ines Roth", "2026-03-05", "00:00:04"),
        ("[00:00:06] Sam: No.", "Sam", "2026-03-05", "00:00:06"),
        ("[01:00:00] 42", None, "2026-03-05", "01:00:00"),
    ]


@pytest.mark.parametrize(
    ("cues", "said"),
    [
        (["Jo Li: It is", "Jo Li: 7.", "Sam: OK."], [("Jo Li", "Jo Li: It is 7."), ("Sam", "Sam: OK.")]),
        (["李明：租金是", "李明：四千元。"], [("李明", "李明: 租金是四千元。")]),
        (["Go.", "Note: it rains.", "Stop."], [(None, "Go."), (None, "Note: it rains."), (None, "Stop.")]),
        (["{\\an8}<i>SAM: Ready?</i>\n- Yes."], [("SAM", "SAM: Ready?"), (None, "- Yes.")]),
        (["we<00:00:01.500><c> pay</c>", "we pay", "we pay\nten"], [(None, "we pay ten")]),
        (["Zoe\u0308:\xa0Yes."], [("Zoë", "Zoë: Yes.")]),
        (["ten", "ten"], [(None, "ten ten")]),
    ],
)  # fmt: skip
def test_typed_labels_name_speakers_and_rolling_captions_are_read_once(cues, said):
    facts = Library([transcript(*cues, name="call.srt")]).passages()
    assert [(fact.speaker, fact.quote[11:]) for fact in facts] == said


def test_a_transcript_without_times_is_refused():
    Path("call.srt").write_text("Only words.")
    with pytest.raises(InputError, match="not a WebVTT or SRT file"):
        load_document("call.srt")
