import socket
from pathlib import Path

import jsonschema
import pytest

import engine
from tests.support.scripts import PRD, SCOPE

BAD_INPUT = [
    (("decide", "  "), "question is empty"),
    (("decide",), "question is empty"),
    (("decide", "-"), "question is empty"),
    (("decide", "Q?", "--option", "A"), "at least two"),
    (("decide", "Q?", "--option", "A", "--option", "A "), "twice"),
    (("decide", "Q?", "-s", "absent.md"), "absent.md"),
    (("decide", "Q?", "-s", "empty.md"), "empty.md"),
    (("decide", "Q?", "--criterion", "cost"), "NAME=WEIGHT"),
    (("decide", "Q?", "--criterion", "cost=-1"), "cost"),
    (("decide", "Q?", "--criterion", "cost=nan"), "cost"),
    (("decide", "Q?", "--rounds", "4"), "--rounds"),
    (("decide", "Q?", "-m", "nobody:x"), "nobody"),
    (("decide", "Q?", "-c", "absent"), "absent"),
    (("decide", "Q?", "--no-default-checklist"), "-c"),
    (("decide", "Q?", "--out", "empty.md"), "--force"),
    (("decide", "Q?", "-s", "good.json", "--out", "good.json", "--force"), "inputs"),
    (("batch", "empty.md"), "empty.md"),
    (("decide", "Q?", "--out", "x.pptx"), ".docx"),
    (("decide", "Q?", "--interactive"), "terminal"),
    (("decide", "Q?", "--web"), "SearXNG"),
    (("decide", "--brief", "typo.yaml"), "typo.yaml:2"),
    (("decide", "Q?", "--brief", "good.yaml"), "twice"),
    (("prd", "--brief", "good.yaml"), "belong to a decision"),
    (("write", "article", "T", "--words", "3"), "words"),
    (("review", "absent.md"), "absent.md"),
    (("show", "last"), "no runs"),
    (("schema", "banana"), "decision"),
    (("frobnicate",), "--help"),
]


@pytest.mark.parametrize(("arguments", "cause"), BAD_INPUT)
def test_bad_input_gets_one_line_and_costs_nothing(moot, endpoint, arguments, cause):
    Path("empty.md").touch()
    Path("typo.yaml").write_text("question: Q?\noptoins: [A, B]\n")
    Path("good.yaml").write_text("question: Q?\noptions: [A, B]\n")
    ran = moot(*arguments)
    assert (ran.code, ran.stdout, ran.stderr.count("\n")) == (2, "", 1) and cause in ran.stderr
    assert not endpoint.requests and not list(Path().glob(".moot/runs/*"))


def test_a_misspelt_role_in_the_settings_is_refused_and_an_idle_one_is_not(moot):
    assert moot(*SCOPE, "--role-model", "architect=custom:other").code == 0
    Path("moot.toml").write_text('[roles]\nreveiwer = "custom:other"\n')
    ran = moot(*SCOPE)
    assert ran.code == 2 and "moot.toml names no role 'reveiwer'" in ran.stderr


def test_an_unreachable_endpoint_gets_one_line_and_a_run_that_resumes(moot, endpoint):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        ran = moot(
            *SCOPE, "-q", "--out", "adr.md", "--base-url", f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        )
    assert (ran.code, ran.json["status"], ran.stderr.count("\n")) == (3, "incomplete", 1)
    assert moot("resume", "last", "--base-url", endpoint.url, "--out", "adr.md").code == 0


def test_a_yaml_brief_keeps_its_words_as_typed_and_flags_add_to_it(moot):
    Path("case").mkdir()
    Path("case/notes.md").write_text("Version 3.10 is supported until October.\n")
    Path("case/brief.yaml").write_text("question: Upgrade?\noptions: [yes, no, 3.10]\nsources: notes.md\n")
    brief = moot("decide", "--brief", "case/brief.yaml", "--option", "Later", "--json").json["brief"]
    assert (brief["options"], brief["sources"]) == (["yes", "no", "3.10", "Later"], ["case/notes.md"])


def test_a_text_brief_is_cited_at_its_own_lines(moot, endpoint):
    Path("brief.md").write_bytes("\ufeff\r\nShould we move?\r\n\r\nThe lease ends in May.\r\n".encode())
    endpoint.on("researcher", reply={"facts": ["F2"]})
    fact = moot("decide", "--brief", "brief.md", "--json").json["facts"][-1]
    assert (fact["source"], fact["line_start"], fact["quote"]) == ("brief", 4, "The lease ends in May.")


@pytest.mark.parametrize(("job", "part"), [(SCOPE, "decision"), (PRD, "prd")])
def test_results_fit_the_printed_schemas(moot, job, part):
    result = moot(*job).json
    jsonschema.validate(result, moot("schema", "result").json)
    jsonschema.validate(result[part], moot("schema", part).json)
    assert moot("show", "last", "--json").json == result


def test_the_python_api(endpoint):
    result = engine.decide("Buy or build?", options=["Buy", "Build"], rounds=1)
    assert isinstance(result.decision, engine.Decision) and engine.show("last") == result
    with pytest.raises(engine.InputError, match="optoins"):
        engine.decide("Buy or build?", optoins=["Buy"])
    assert all(getattr(engine, name) for name in engine.__all__)
