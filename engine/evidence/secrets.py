"""Tell files named as secrets, and mask keys inside other text. Masking never moves a line."""

import re
from collections.abc import Iterator
from fnmatch import translate as glob_pattern

from engine.evidence.places import place_of
from engine.language import translatable
from engine.records.evidence import Omission, Source

MASK = "[masked key]"
_MASKED = translatable("a key or password was masked")

_SECRET_FILES = """*.env *.env.* *.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.tfvars *.tfstate*
    id_rsa* id_dsa* id_ecdsa* id_ed25519* kubeconfig* _netrc client_secret* service*account*.json
    htpasswd"""
_SECRET_FILE = re.compile("|".join(map(glob_pattern, _SECRET_FILES.split())))
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|密码|密钥|[^\W\d_a-zA-Z]")
_SECRET_WORD = re.compile(r"credentials?|creds|secrets?|passwords?|passwd|(?:api|access)keys?|密码|密钥")
_STAGE = re.compile(r"prod|production|staging|dev|test|local|backup|old|new|copy|my|v")
_SYSTEM = re.compile(
    r"api|access|auth|oauth|bearer|private|secret|ssh|deploy|signing|admin|root|db|database|server|wifi|vpn"
    r"|smtp|bot|aws|gcp|azure|github|gitlab|slack|stripe|openai|anthropic|npm|pypi"
)
_DOCUMENTS = (".md", ".markdown", ".rst", ".html", ".pdf", ".docx", ".odt", ".rtf", ".pptx", ".eml", ".msg")

# The prefixes that services give their keys, and what follows. Searching for each prefix on its own is
# many times faster than searching for all in one pattern.
_ISSUED_FORMS = {
    "AKIA ASIA": r"[A-Z0-9]{16}\b",
    "LTAI": r"[A-Za-z0-9]{12,20}\b",
    "AKID": r"[A-Za-z0-9]{32}\b",
    "AIza": r"[\w-]{35}",
    "ghp_ gho_ ghu_ ghs_ ghr_ hf_ npm_ gsk_ xai- whsec_ shpat_ dop_v1_": r"[A-Za-z0-9]{30,}",
    "sk_live_ sk_test_ rk_live_ rk_test_": r"[A-Za-z0-9]{16,}",
    "github_pat_ glpat- GOCSPX- pypi-AgE ya29.": r"[\w-]{20,}",
    "sk-": r"(?=[\w-]{0,80}?[A-Za-z0-9]{20})[\w-]{20,}",
    "xox xapp": r"[a-z]?-\d[A-Za-z0-9-]{15,}",
    "SG.": r"[\w-]{20,30}\.[\w-]{30,}",
    "eyJ": r"[\w-]{8,500}+\.eyJ[\w-]{8,8000}+\.[\w-]{10,}",
}
_IN_CONTEXT = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"""://[^\s:/@"\\]{0,100}+:(?![$<{*%])([^\s/"\\,]{1,200})@(?=[\w\[])""",
        r"hooks\.slack\.com/services/\w{1,20}/\w{1,20}/(\w{16,})",
        r"[?&](?:sig|X-Amz-Signature)=([\w%+/]{30,}=*)",
        r"<(?i:password|passwd)>(?![$<{*%])([^\s<]{6,200})</",
        r"Bearer +(?=[\w.~+/-]{0,80}\d)([\w.~+/-]{20,}=*)",
        r"""uthorization["']?: *["']?Basic +([A-Za-z0-9+/]{12,}=*)""",
    )
]
_WORD_START = re.compile(r"(?<![A-Za-z0-9])|(?<=\\[nrt])")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----")
_KEY_LINE = re.compile(r"(?<![\\A-Za-z0-9+/])[A-Za-z0-9+/=]{32,}|(?<=\\[nr])[A-Za-z0-9+/=]{32,}")
_LAST_KEY_LINE = re.compile(r"""(?:[\s>"'#]|\\[nr]|\[older\])++([A-Za-z0-9+/=]+)""")
_LONGEST_PRIVATE_KEY = 20_000
_PASSWORD_NAMES = ("password", "passwd", "passphrase", "pwd", "db_pass", "smtp_pass", "密码", "口令")
_KEY_NAMES = ("secret", "token", "key_base", "key", "密钥")
_KEY_KIND = re.compile(r"(?:api|access|secret|private|account|app|signing|encryption)[ _-]?$")
_ASSIGNED = re.compile(
    f"(?P<name>{'|'.join((*_PASSWORD_NAMES, *_KEY_NAMES))})"
    r"""(?:\\?["'])?\*{0,2}[ \t]{0,20}(?P<sign>=>|:=|[:=：|]|is )\*{0,2}[ \t]{0,20}(?P<quote>\\?["'`])?"""
    r"""(?P<value>(?:(?!&\w{1,40}=|\)\]|\]\(|</)[^\s"'`\\,;|\x7f-\U0010ffff]){6,500}+)""",
    re.IGNORECASE | re.ASCII,
)
_NOT_A_VALUE = re.compile(
    r"[$%]?[<{\[(]|\$[A-Z_]+$|[*x.]+$|~?/\w+/|\w+://|[\w.]+[(\[]|[a-z_]+(?:\.[a-z_]+)+$|(?i:your|example)"
    r"|(?i:argon2|bcrypt|scrypt|pbkdf2|sha-?\d|aes-?\d|base64)|[<>=]*\d+[-+~]|\$?\d+[.:/]\d|[A-Z]+-\d+$"
)
_PAGING = re.compile(r"(?:page|next|continuation|cursor|sync|idempotency|request)[ _-]?$")
_VALUE_END = re.compile(r"[ \t]*(?:$|[^\w \t]|[^\x00-\x7f])", re.MULTILINE)
_SHORTEST_KEY = 16


def is_named_as_secret(name: str, *, is_folder: bool = False) -> bool:
    """`db_password.txt` is. `secrets-policy.md`, `forgot-password.md` and `design-tokens.json` are not."""
    if _SECRET_FILE.match(name.lower()):
        return True
    stem = name.partition(".")[0]
    words = [word for word in map(str.lower, _WORD.findall(stem)) if not _STAGE.fullmatch(word)]
    if not words:
        return False
    *others, last = words
    names_a_system = bool(others and _SYSTEM.fullmatch(others[-1]))
    is_document = is_folder or name.lower().endswith(_DOCUMENTS)
    if last in ("key", "keys", "token", "tokens"):
        if is_document:
            return words[:-1] == ["api"] or stem.lower() in ("token", "tokens")
        return names_a_system or (not others and last.startswith("token"))
    return bool(_SECRET_WORD.fullmatch(last)) and (not others or names_a_system or not is_document)


def mask_keys(text: str) -> str:
    """The text with `MASK` for each key or password that its form or its label gives away."""
    pieces: list[str] = []
    at = 0
    for start, end in sorted(_keys(text)):
        if start >= at:
            pieces += text[at:start], MASK
        at = max(at, end)
    return "".join([*pieces, text[at:]])


def masked(source: Source) -> Source:
    """The source without its keys, and with an omission for each line that holds a mask."""
    text = mask_keys(source.text)
    if MASK not in text:
        return source
    places = [(line, mask_keys(place)) for line, place in source.places]
    source = source.model_copy(update={"text": text, "places": places})
    source.omissions = [omission for omission in source.omissions if omission.cause != _MASKED] + [
        Omission(cause=_MASKED, place=place_of(source, number) or f"line {number}")
        for number, line in enumerate(text.split("\n"), 1)
        if MASK in line
    ]
    return source


def _keys(text: str) -> Iterator[tuple[int, int]]:
    for prefixes, rest in _ISSUED_FORMS.items():
        for prefix in filter(text.__contains__, prefixes.split()):
            keys = re.finditer(re.escape(prefix) + rest, text, re.ASCII)
            yield from (key.span() for key in keys if _WORD_START.match(text, key.start()))
    for pattern in _IN_CONTEXT:
        yield from (key.span(1) for key in pattern.finditer(text))
    for header in _PRIVATE_KEY.finditer(text):
        yield from _private_key_lines(text, header.end())
    for assigned in _assignments(text):
        value = assigned["value"] if assigned["quote"] else assigned["value"].rstrip(".)]}*")
        if _is_secret(value, assigned):
            yield assigned.start("value"), assigned.start("value") + len(value)


def _assignments(text: str) -> Iterator[re.Match[str]]:
    lowered = text.encode(errors="replace").lower().decode()  # Unlike `str.lower`, this moves nothing.
    for label in filter(lowered.__contains__, (*_PASSWORD_NAMES, *_KEY_NAMES)):
        for found in re.finditer(label, lowered):
            before = lowered[max(0, found.start() - 14) : found.start()]
            is_variable = text.endswith("_KEY", 0, found.end())
            is_vague = label == "key" and not is_variable
            is_of_secret = _KEY_KIND.search(before) if is_vague else not _PAGING.search(before)
            if is_of_secret and (assigned := _ASSIGNED.match(text, found.start())):
                yield assigned


def _private_key_lines(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Only the base64 goes, so that a key inside a JSON string leaves valid JSON."""
    footer = text.find("-----", start, start + _LONGEST_PRIVATE_KEY)
    end = footer if footer >= 0 else start + _LONGEST_PRIVATE_KEY
    at = start
    while (line := _KEY_LINE.search(text, at, end)) and line.start() - at < 200:
        yield line.span()
        at = line.end()
    while at > start and text.startswith("-----END", end) and (last := _LAST_KEY_LINE.match(text, at, end)):
        yield last.span(1)
        at = last.end()


def _is_secret(value: str, assigned: re.Match[str]) -> bool:
    """A label is not enough, since specifications say "Password: required" and "token: 12-character"."""
    text, name = assigned.string, assigned["name"]
    if _NOT_A_VALUE.match(value):
        return False
    has_digit, has_letter = any(map(str.isdigit, value)), any(map(str.isalpha, value))
    # A bare number may be a JSON value, which a mask would break.
    if not has_letter and not assigned["quote"] and assigned["sign"] not in ("=", "："):
        return False
    if name.lower() not in _PASSWORD_NAMES:
        unbroken = max(map(len, re.split(r"[-_./]", value)))
        is_random = has_digit or sum(map(str.isupper, value)) > len(value) / 4 < sum(map(str.islower, value))
        return len(value) >= _SHORTEST_KEY and unbroken >= 10 and has_letter and is_random
    if name.isupper() and assigned["sign"] == "=":
        return True
    stands_alone = bool(assigned["quote"] or _VALUE_END.match(text, assigned.end()))
    return has_digit and (stands_alone or (has_letter and not value.islower()))
