import pytest

from engine.errors import InputError
from engine.evidence.load import load_sources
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


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("見積もりは年間120万円です。納期は三月末になります。\n", "shift_jis"),
        ("Стоимость лицензии составляет 1200 рублей в год.\n", "cp1251"),
        ("報價為每年十二萬元，三月底交貨。\n", "big5"),
        ("Cena wynosi 1200 zł rocznie, płatność z góry.\n", "cp1250"),
    ],
)
def test_a_legacy_encoding_is_guessed_and_the_guess_is_named(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    loaded = load_sources(["a.txt"], home=tmp_path)
    assert loaded.sources[0].text == text
    assert ["MOOT_ENCODING" in warning for warning in loaded.warnings] == [True]


@pytest.mark.parametrize("encoding", ["gbk", "koi8-r"])
def test_a_named_encoding_settles_what_cannot_be_guessed_and_leaves_unicode_alone(tmp_path, encoding):
    text = "Plain words.\n" * 40_000 + "Цена\n"
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    (tmp_path / "b.txt").write_bytes(CHINESE.encode())
    loaded = load_sources(["a.txt", "b.txt"], home=tmp_path, encoding=encoding)
    assert ([source.text for source in loaded.sources], loaded.warnings) == ([text, CHINESE], [])


@pytest.mark.parametrize("declared", ["us-ascii", "utf8", "unknown-8bit"])
def test_a_wrong_or_unknown_declaration_is_passed_over(declared):
    assert decode(ENGLISH.encode("cp1252"), "a.txt", declared) == ENGLISH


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_full_of_colour_codes_is_text(encoding):
    log = "\x1b[31m错误\x1b[0m 订单写入超时，已经重试三次\x07\n\x1b[32mok\x1b[0m\n"
    assert decode(log.encode(encoding), "build.log") == "错误 订单写入超时，已经重试三次\nok\n"


def test_a_stray_nul_is_never_read_as_another_encoding():
    text = "Should the café ship in March?\0\nBudget is 1,200 euros.\n"
    assert decode(text.encode(), "brief.txt") == text.replace("\0", "")


@pytest.mark.parametrize(
    ("text", "saved", "declared"),
    [
        (ENGLISH, "cp1252", "iso-8859-1"),
        ("① ㈱山田\n", "cp932", "shift_jis"),
        ("płatność\n", "iso8859-2", "latin2"),
    ],
)
def test_a_declared_encoding_means_what_it_does_to_a_browser(text, saved, declared):
    assert decode(text.encode(saved), "a.eml", declared) == text
