import pytest

from engine.errors import InputError
from engine.evidence.text import decode, read_text
from engine.evidence.tokens import estimate_tokens

ENGLISH = "The vendor’s quote is €1,200.\nThe café stays open.\n"
CHINESE = "会议纪要\n上线日期是3月15日，预算不超过20万元。\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((ENGLISH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *((CHINESE, name) for name in ("utf-8", "utf-8-sig", "utf-16", "gb18030")),
        ("plan,owner\nBasic,Zoë Müßig-Façon\n", "utf-8"),
        ("The hall costs €6,000 for the evening.\n", "utf-8"),
        ("Some text, café. 接口\n", "utf-8"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(text, encoding, newline):
    assert decode(text.replace("\n", newline).encode(encoding), "notes.txt") == text


def test_chinese_after_a_long_english_opening_is_read():
    text = "Plain words.\n" * 40_000 + CHINESE
    assert decode(text.encode("gb18030"), "notes.txt") == text


def test_one_chinese_line_among_many_english_ones_is_read():
    text = "Owner: 李明\n" + "The release is planned for the second week of March.\n" * 60 + CHINESE
    assert decode(text.encode("gb18030"), "notes.txt") == text


def test_controls_go_without_moving_any_line():
    plain = "Ordinary words fill most of this file. " * 20
    data = f"\x1b[31mred\x1b[0m\x07 a\x0cb\u2028c\u202e\x9b\tend\n{plain}".encode()
    assert decode(data, "log.txt") == f"red a b c\tend\n{plain}"


def test_unusable_files_name_the_cause(tmp_path):
    (tmp_path / "blob").write_bytes(bytes(range(256)) * 8)
    for name, cause in [("blob", "not text"), ("absent", "no such file"), (".", "is a folder")]:
        with pytest.raises(InputError, match=cause):
            read_text(tmp_path / name)


def test_chinese_and_figures_cost_more_tokens_than_english_words():
    assert [estimate_tokens(text) for text in ("", "word" * 5, "12,345", "上线日期")] == [0, 5, 6, 6]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_log_full_of_colour_codes_is_text(encoding):
    log = "\x1b[31m错误\x1b[0m 订单写入超时，已经重试三次\x07\n\x1b[32mok\x1b[0m\n"
    assert decode(log.encode(encoding), "build.log") == "错误 订单写入超时，已经重试三次\nok\n"


def test_a_stray_nul_is_never_read_as_another_encoding():
    text = "Should the café ship in March?\0\nBudget is 1,200 euros.\n"
    assert decode(text.encode(), "brief.txt") == text.replace("\0", "")
