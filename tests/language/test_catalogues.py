import re

from engine.language import LOCALE_DIR, translate
from engine.render.run_words import RunWords
from tests.language.catalogues import messages, problems


def test_every_message_is_translated_once_and_nothing_else_is():
    wanted = messages()
    assert {folder.name: problems(folder, wanted) for folder in LOCALE_DIR.iterdir()} == {"zh": []}


def test_a_value_is_never_read_as_a_placeholder():
    assert translate("zh-CN", "New must-have: {must}", must="{x} 100%") == "新增硬性条件：{x} 100%"
    assert translate("fr", "New must-have: {must}", must="{0}") == "New must-have: {0}"


def test_every_action_has_a_name_in_a_chinese_trace():
    source = "".join(path.read_text() for path in LOCALE_DIR.parent.rglob("*.py"))
    actions = set(re.findall(r'\bAction\("(\w+)"', source))
    assert {"reckon", "rule"} < actions
    assert [name for name in actions if RunWords("zh").action(name).isascii()] == []
