"""The views of a run are in the run's language, and the list of runs in the user's."""

import re

import pytest

from tests.support.scripts import REPO


@pytest.fixture
def decided(moot):
    return moot("decide", "--brief", REPO / "samples/risk-zh/brief.yaml", "--json")


def test_progress_is_in_the_run_s_language(decided):
    assert "第 1 轮\n" in decided.stderr
    assert re.search(r"评审：提出 1 条异议.* \[\d+ 次调用，[\d,]+ 个 token\]", decided.stderr)
    assert re.search(r"仲裁人：选定「大促.*把握程度", decided.stderr)


@pytest.mark.parametrize(
    ("view", "said"),
    [
        (["trace"], "研究员 -> 撰稿人：[调研]"),
        (["trace", "--event", "1"], "事件 1：started，人工 -> 程序"),
        (["trace", "--at", "1"], "第 0 轮：0 条事实，0 项内容，0 条异议（0 条未决）"),
        (["trace", "--audit"], "哪一步在空转？"),
        (["diff"], "初稿 -> 结果"),
    ],
)
def test_a_stored_run_is_shown_in_its_language(moot, decided, view, said):
    assert said in moot(*view, "last").stdout


def test_the_audit_s_findings_are_too(moot, endpoint):
    endpoint.on("reviewer", "review", {"objections": []})
    moot("decide", "买还是自建？", "--option", "买", "--option", "自建")
    [finding] = moot("trace", "last", "--audit", "--json").json["idle"]
    assert (finding["kind"], finding["message"][:6]) == ("never_objects", "从未提出异议")


@pytest.mark.parametrize(
    ("variables", "status"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "已完成"),
        ({"LANGUAGE": "zh:en", "LANG": "en_GB.UTF-8"}, "已完成"),
        ({"LC_ALL": "C", "LANG": "zh_CN.UTF-8"}, "complete"),
        ({"LANG": "de_DE.UTF-8"}, "complete"),
    ],
)
def test_the_list_of_runs_follows_the_locale(moot, decided, monkeypatch, variables, status):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert f"  {status}  " in moot("runs").stdout
    assert moot("runs", "--json").json[0]["status"] == "complete"
