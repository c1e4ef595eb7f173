from engine.language import LOCALE_DIR, translate
from tests.language.catalogues import messages, problems


def test_every_message_is_translated_once_and_nothing_else_is():
    wanted = messages()
    assert {folder.name: problems(folder, wanted) for folder in LOCALE_DIR.iterdir()} == {"zh": []}


def test_a_value_is_never_read_as_a_placeholder():
    assert translate("zh-CN", "New must-have: {must}", must="{x} 100%") == "新增硬性条件：{x} 100%"
    assert translate("fr", "New must-have: {must}", must="{0}") == "New must-have: {0}"
