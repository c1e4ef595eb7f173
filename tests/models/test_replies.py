import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import validate

from engine.models.replies import read_reply
from engine.models.schemas import grammar, portable
from tests.support.asking import GOOD, SCHEMA

TEXT = json.dumps(GOOD)


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        (TEXT, False),
        (f"\ufeff {TEXT}\n", False),
        (f"```json\n{TEXT}\n```", False),
        (f"Here it is:\n```\n{TEXT}\n```\nAnything else?", False),
        (f'<think>Perhaps {{"severity": "blocker"}}</think>\n{TEXT}', False),
        (f"The template opened this thought.</think>```json\n{TEXT}```", False),
        (json.dumps(GOOD | {"severity": " Minor", "facts": ["f2"], "confidence": 1}), False),
        (f"Sure! {TEXT} Hope that helps.", True),
        (f"{TEXT} Hope that helps.", True),
        (TEXT.replace('"', "'"), True),
        (TEXT[:-1] + ",}", True),
        (TEXT[:-1], True),
    ],
)
def test_the_ladder_finds_the_value_and_says_whether_it_was_repaired(text, repaired):
    reading = read_reply(text, SCHEMA)
    assert (reading.value, reading.repaired) == (GOOD, repaired)


@pytest.mark.parametrize("reason", ["Drop the </think> tag.", "Write ```json {} ``` blocks."])
@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", "<think>Well.</think>{}"])
def test_tags_and_fences_inside_a_value_are_text(reason, wrapping):
    value = GOOD | {"reason": reason}
    assert read_reply(wrapping.format(json.dumps(value)), SCHEMA).value == value


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("  ", "blank"),
        ("I cannot help with that.", "not a JSON object"),
        ("[]", "not a JSON object"),
        ("[" * 50_000, "not a JSON object"),
        (f"Either {TEXT} or {TEXT.replace('minor', 'blocker')}", "not a JSON object"),
        (TEXT[:30], "cut off"),
        (f"Here it is: {TEXT[:30]}", "cut off"),
        (f"<think>Perhaps {TEXT}", "cut off"),
        (json.dumps(GOOD | {"facts": ["F9"]}), "facts[0] is 'F9', but must be one of F1, F2, F3."),
        (json.dumps(GOOD | {"facts": ["F1", "F2", "F3"]}), "facts must have at most 2 items."),
        (json.dumps(GOOD | {"facts": "F1"}), "facts must be of type array."),
        (json.dumps(GOOD | {"reason": " \x07"}), "reason must have at least 1"),
        ('{"reason": "Late.", "facts": []}', "'severity' is a required property"),
    ],
    ids=lambda text: text[:30],
)
def test_an_unusable_reply_has_no_value_and_a_reason(text, problem):
    reading = read_reply(text, SCHEMA)
    assert reading.value is None and problem in reading.problems[0]


def test_a_reply_that_ran_out_of_room_is_never_repaired():
    assert read_reply(TEXT[:-1], SCHEMA, cut_off=True).value is None


def test_values_lose_control_characters_and_lone_surrogates_only():
    text = json.dumps(GOOD | {"reason": "\x1b[31m迟\x00到\ud83d\u202e\x9b 😀\n\tnext"})
    assert read_reply(text, SCHEMA).value["reason"] == "迟到 😀\n\tnext"


def test_a_union_keeps_the_branch_that_was_meant():
    def branch(**properties):
        return {"type": "object", "properties": properties, "required": list(properties)}

    keep, edit = branch(id={"enum": ["R1"]}), branch(id={"enum": ["R1"]}, text={"type": "string"})
    schema = branch(patch={"anyOf": [keep, edit]})
    assert read_reply('{"patch": {"id": "r1", "text": "New"}}', schema).value["patch"] == {
        "id": "R1",
        "text": "New",
    }
    assert "patch.id is 'R2'" in read_reply('{"patch": {"id": "R2"}}', schema).problems[0]


def test_a_missing_key_is_null_where_it_may_be_but_never_an_empty_list():
    fields = {"patch": {"anyOf": [{"type": "string"}, {"type": "null"}]}, "objections": {"type": "array"}}
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    assert read_reply('{"objections": []}', schema).value == {"patch": None, "objections": []}
    assert read_reply('{"patch": null}', schema).value is None


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.text("{}[]\"',:\\`<>/ \nak1", max_size=12))
def test_whatever_the_damage_there_is_a_valid_value_or_a_problem(at, removed, inserted):
    reading = read_reply(TEXT[:at] + inserted + TEXT[at + removed :], SCHEMA)
    assert (reading.value is None) == bool(reading.problems)
    if reading.value is not None:
        validate(reading.value, SCHEMA)


def test_a_portable_schema_words_its_bounds_and_drops_its_largest_enum():
    before = copy.deepcopy(SCHEMA)
    fields = portable(SCHEMA, bounds=False, enum_values=4)["properties"]
    assert fields["reason"] == {"type": "string", "description": "At most 200 characters."}
    assert fields["facts"] == {
        "type": "array",
        "items": {"type": "string"},
        "description": "At most 2 items.",
    }
    assert fields["severity"]["enum"] == ["blocker", "minor"]
    assert before == SCHEMA


def test_no_server_is_sent_an_empty_enum():
    schema = {"type": "object", "properties": {"ids": {"type": "array", "items": {"enum": []}}}}
    for sent in (json.dumps(portable(schema, bounds=True, enum_values=9)), grammar(schema)):
        assert '"enum"' not in sent and '"maxItems": 0' in sent


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("210000", "210000"),
        ("-0.750", "-0.750"),
        ("12345678901234567.891", "12345678901234567.891"),
        ("1.5e6", "1500000"),
        ("1e999999", None),
        ("NaN", None),
        ("true", None),
    ],
)
def test_a_number_where_text_is_wanted_keeps_its_digits(written, read):
    schema = {"type": "object", "properties": {"value": {"type": "string"}}}
    assert read_reply(f'{{"value": {written}}}', schema).value == (read and {"value": read})
