import os
import subprocess
import sys
from pathlib import Path

import pytest

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.load import load_document, load_sources, locate


def write(*names, text="Some text."):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def load(*paths, **options):
    return load_sources(paths, home=Path("notes/state"), **options)


def names(*paths, **options):
    return [source.name for source in load(*paths, **options).sources]


def test_names_are_as_given_and_each_file_is_read_once():
    write("notes/b.md", "notes/会议 纪要.TXT", "notes/a/c.csv", "brief")
    assert names("./notes/b.md", "notes/", "notes/a/c.csv", "brief") == [
        *("./notes/b.md", "notes/a/c.csv", "notes/会议 纪要.TXT", "./brief")
    ]


def test_paths_from_a_brief_work_from_the_working_directory():
    write("notes/a.md", "briefs/b.md")
    assert names(locate("../notes", Path("briefs")), locate("b.md", Path("briefs"))) == [
        "notes/a.md",
        "briefs/b.md",
    ]


def test_a_folder_lists_what_it_skips():
    write(
        *(
            f"notes/{name}"
            for name in ["keep.md", "secrets-policy.md", ".env", "prod.env", "credentials.json"]
        )
    )
    write(
        "notes/debug.log", "notes/kept.log", "notes/build/out.md", "notes/logo.png", "notes/state/runs/1/r.md"
    )
    write("notes/old/trace.jsonl", "notes/old/inputs.json", "outside.md")
    write("notes/.gitignore", text="*.log\r\n!kept.log\r\n!\r\nbuild/\r\n")
    write("notes/blank.md", text=" \n")
    Path("notes/link.md").symlink_to("../outside.md")
    os.mkfifo("notes/pipe")
    loaded = load("notes")
    assert [s.name for s in loaded.sources] == ["notes/keep.md", "notes/kept.log", "notes/secrets-policy.md"]
    assert sorted(warning.removeprefix("Skipped in notes: ") for warning in loaded.warnings) == [
        ".env, .gitignore (hidden).",
        "blank.md (it is empty).",
        "build, debug.log (ignored by git).",
        "credentials.json, prod.env (may hold credentials).",
        "link.md (symbolic link).",
        "logo.png (.png files are not supported. Give its content as text).",
        "old, state (Moot's own runs).",
        "pipe (cannot be opened).",
    ]


def test_the_repository_s_rules_apply_but_never_to_what_was_named():
    write(".git/HEAD", "docs/a.md", "docs/a.log", "private/b.md", "private/b.log")
    write(".gitignore", text="*.log\nprivate/\n")
    assert names("docs", "private", "docs/a.log") == ["docs/a.md", "private/b.md", "docs/a.log"]


def test_a_long_list_of_skips_is_brief_and_in_the_output_language():
    write("notes/a.md", *(f"notes/.{n:02}" for n in range(30)))
    (warning,) = load("notes", lang="zh").warnings
    assert warning.endswith(".07 及另外 22 个 (隐藏文件)。")


def test_a_file_s_own_cause_is_in_the_output_language_too():
    write("notes/a.md", "notes/b.png")
    assert load("notes", lang="zh").warnings == [
        "已跳过 notes 中的：b.png (不支持 .png 文件，请以文本提供其内容)。"
    ]


def test_control_characters_in_a_name_are_dropped():
    write("notes/a\x1b[2J\nb.md")
    assert names("notes") == ["notes/a b.md"]


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("absent.md", "absent.md: there is no such file"),
        ("", "path is empty"),
        ("x" * 300, "name too long"),
        ("empty.pdf", "empty.pdf: it is empty"),
        ("old.doc", "Save it as .docx"),
        ("bad.json", "not valid JSON at line 1"),
        ("notes", r"holds no readable file. Skipped: .hidden \(hidden\)"),
    ],
)
def test_unusable_input_is_one_line_with_the_cause(path, message):
    write("old.doc", "bad.json", "notes/.hidden")
    write("empty.pdf", text="")
    with pytest.raises(InputError, match=message) as caught:
        load(path)
    assert "\n" not in str(caught.value)


def test_an_oversized_file_is_refused():
    with Path("big.txt").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over 50 MB"):
        load("big.txt")


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_FILES", "source files"), ("MAX_TOTAL_CHARACTERS", "of text")]
)
def test_too_much_in_all_is_refused(monkeypatch, limit, message):
    write(*(f"notes/{n}.md" for n in range(3)), text="x")
    monkeypatch.setattr(limits, limit, 3)
    assert len(names("notes")) == 3
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=message):
        load("notes")


def test_json_escapes_become_letters_but_never_controls():
    write("a.jsonl", text='{"a": "\\u533b\\u4fdd \\\\u533b \\u001b \\u202e"}\n{"b": 1}\n')
    assert load_document("a.jsonl").text == '{"a": "医保 \\\\u533b \\u001b \\u202e"}\n{"b": 1}\n'


def test_plain_text_imports_no_heavy_reader():
    write("a.md")
    code = "import sys, engine.evidence.load as m; m.load_document('a.md'); print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    modules = subprocess.check_output([sys.executable, "-c", code], text=True, env=environment).split()
    assert "engine.evidence.text" in modules
    assert not {"docx", "openpyxl", "pypdfium2", "lxml", "httpx2"} & set(modules)


def test_too_much_text_is_refused_before_any_is_read_and_binary_files_do_not_count(monkeypatch):
    write("notes/a.md", "more/b.log", text="x" * 60)
    Path("notes/c.bin").write_bytes(bytes(range(256)))
    monkeypatch.setattr(limits, "MAX_TOTAL_CHARACTERS", 100)
    assert names("notes", "notes/a.md") == ["notes/a.md"]
    monkeypatch.setattr("engine.evidence.load.load_document", lambda *args: pytest.fail("A file was read."))
    with pytest.raises(InputError, match="With more, the sources hold over"):
        load("notes", "more")
