"""Why a file or page cannot be used. Causes also reach a result's warnings, so each has both languages."""

from enum import Enum

from engine.errors import InputError
from engine.language import say

_SAVE_PAGE = "Check the address, or save the page and give the file"
_AS_TEXT = "Mend it, or rename it to .txt to read it as text"


class Cause(Enum):
    """The cause in English and in Chinese, and the remedy. `{}` stands for a detail."""

    MISSING = "there is no such file or folder", "文件或文件夹不存在", "Check the path"
    FOLDER = "it is a folder", "这是文件夹", "Name a file in it"
    NO_ACCESS = "{}", "无法打开：{}", "Check the path and its permissions"
    EMPTY = "it is empty", "内容为空", "Give a source that holds text"
    TOO_LARGE = "it is over {} MB", "超过 {} MB", "Split it, or give only the part that matters"
    UNPACKS_TOO_FAR = "it unpacks to over {} MB", "解压后超过 {} MB", "Split it, or remove its pictures"
    NOT_TEXT = "it is not text in a known encoding", "不是已知编码的文本", "Save it as UTF-8 text"
    OTHER_DOCUMENT = "{} files are not supported", "不支持 {} 文件", "Save it as .docx"
    OTHER_SHEET = "{} files are not supported", "不支持 {} 文件", "Save it as .xlsx or .csv"
    SLIDES = "{} files are not supported", "不支持 {} 文件", "Export it as PDF"
    ARCHIVE = "{} files are not supported", "不支持 {} 文件", "Unpack it and give the folder"
    MEDIA = "{} files are not supported", "不支持 {} 文件", "Give its content as text"
    ENCRYPTED = "it is encrypted", "文件已加密", "Save a copy without the password"
    OLD_OFFICE = (
        "it is encrypted or in Office's old format",
        "已加密或是旧版 Office 格式",
        "Save a plain {} copy",
    )
    DAMAGED = "it is damaged or not a {} file", "已损坏或不是 {} 文件", "Save or download it again"
    SCANNED = "it has no text layer, as in a scanned PDF", "没有文字层，可能是扫描件", "Run OCR on it first"
    NEEDS_SCRIPTS = "it shows no text without JavaScript", "需要 JavaScript 才能显示文字", "Print it to PDF"
    BAD_JSON = "it is not valid JSON at line {}", "第 {} 行不是有效的 JSON", _AS_TEXT
    TOO_DEEP = "it is nested too deeply", "嵌套过深", _AS_TEXT
    BAD_URL = "it does not lead to a valid http or https address", "不是有效的 http 或 https 地址", _SAVE_PAGE
    HTTP_STATUS = "the server answered HTTP {}", "服务器返回 HTTP {}", _SAVE_PAGE
    TIMEOUT = "the server took too long", "服务器响应超时", _SAVE_PAGE
    CONNECTION = "the connection failed ({})", "连接失败：{}", _SAVE_PAGE
    REDIRECTS = "it redirects too many times", "重定向次数过多", _SAVE_PAGE
    PRIVATE = "{} is a private address", "{} 是内网地址", "To allow it, add it to allowed_hosts"
    NOT_SEARXNG = "it did not answer with SearXNG's JSON", "返回的不是 SearXNG 的 JSON", "Check searxng_url"


class UnreadableError(InputError):
    """One file or page that cannot be used. A folder or a search lists it with its cause and goes on."""

    def __init__(self, name: str, cause: Cause, detail: object = "") -> None:
        self.is_empty = cause is Cause.EMPTY
        self._english, self._chinese, remedy = (text.format(detail) for text in cause.value)
        super().__init__(f"Cannot read {name}: {self._english}. {remedy}.")

    def cause(self, lang: str) -> str:
        return say(lang, self._english, self._chinese)
