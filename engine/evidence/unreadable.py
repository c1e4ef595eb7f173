"""Why a file or page cannot be used. Causes also reach a result's warnings, so they are translated."""

from enum import Enum

from engine.errors import InputError
from engine.language import translatable, translate

_SAVE_PAGE = "Check the address, or save the page and give the file"


class Cause(Enum):
    """The cause and the remedy."""

    MISSING = translatable("there is no such file or folder"), "Check the path"
    FOLDER = translatable("it is a folder"), "Name a file in it"
    NO_ACCESS = translatable("it cannot be opened: {detail}"), "Check the path and its permissions"
    OUTSIDE = translatable("it is outside the folders that the server reads"), "Save a copy under one of them"
    EMPTY = translatable("it is empty"), "Give a source that holds text"
    TOO_LARGE = translatable("it is over {detail} MB"), "Split it, or give only the part that matters"
    UNPACKS_TOO_FAR = translatable("it unpacks to over {detail} MB"), "Split it, or remove its pictures"
    NOT_TEXT = translatable("it is not text in a known encoding"), "Save it as UTF-8 text"
    # A list of skipped files gives only the cause, so these hold their remedy.
    OTHER_DOCUMENT = translatable("{detail} files are not supported. Save it as .docx"), ""
    OTHER_SHEET = translatable("{detail} files are not supported. Save it as .xlsx or .csv"), ""
    SLIDES = translatable("{detail} files are not supported. Save it as .pptx"), ""
    ARCHIVE = translatable("{detail} files are not supported. Unpack it and give the folder"), ""
    MEDIA = translatable("{detail} files are not supported. Give its content as text"), ""
    ENCRYPTED = translatable("it is encrypted"), "Save a copy without the password"
    OLD_OFFICE = translatable("it is encrypted or in Office's old format"), "Save a plain {detail} copy"
    DAMAGED = translatable("it is damaged or not a {detail} file"), "Save or download it again"
    SCANNED = translatable("it has no text layer, as in a scanned PDF"), "Run OCR on it first"
    NEEDS_SCRIPTS = translatable("it shows no text without JavaScript"), "Print it to PDF"
    BAD_JSON = (
        translatable("it is not valid JSON at line {detail}"),
        "Mend it, or rename it to .txt to read it as text",
    )
    TOO_DEEP = translatable("it is nested too deeply"), "Save a simpler copy, or give its content as text"
    TOO_MANY_LINES = translatable("it has over {detail} lines"), "Give only the part that matters"
    TOO_MANY_PARTS = translatable("it holds over {detail} attachments"), "Export fewer messages"
    SECRET = translatable("may hold credentials"), "Save it, and give it as a file of its own"
    BAD_PROXY = (
        translatable("the proxy in {detail} cannot be used"),
        "Give it an http, https or socks5 address",
    )
    BAD_URL = translatable("it does not lead to a valid http or https address"), _SAVE_PAGE
    HTTP_STATUS = translatable("the server answered HTTP {detail}"), _SAVE_PAGE
    TIMEOUT = translatable("the server took too long"), _SAVE_PAGE
    CONNECTION = translatable("the connection failed ({detail})"), _SAVE_PAGE
    REDIRECTS = translatable("it redirects too many times"), _SAVE_PAGE
    PRIVATE = translatable("{detail} is a private address"), "To allow it, add it to allowed_hosts"
    NOT_SEARXNG = translatable("it did not answer with SearXNG's JSON"), "Check searxng_url"


class UnreadableError(InputError):
    """One file or page that cannot be used. A folder or a search lists it with its cause and goes on."""

    def __init__(self, name: str, cause: Cause, detail: object = "") -> None:
        self.kind = cause
        self.detail = str(detail)
        sentences = ". ".join(text.format(detail=detail) for text in cause.value if text)
        super().__init__(f"Cannot read {name}: {sentences}.")

    def cause(self, lang: str) -> str:
        return translate(lang, self.kind.value[0], detail=self.detail)
