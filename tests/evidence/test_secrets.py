"""Every key here is made up, and put together in pieces so that no scanner takes it for a real one."""

import json
from pathlib import Path

import pytest

from engine.evidence.load import load_reviewed, load_sources
from engine.evidence.secrets import MASK, is_named_as_secret, mask_keys

RANDOM = "q7Zt2Lm9Xw4Rb8Nc1Vd6Hs3Jk5Pf0Gy2Ua7E"
PEM = "-----BEGIN RSA " + f"PRIVATE KEY-----\n{RANDOM * 2}\n{RANDOM}+/\nAb==\n-----END RSA PRIVATE KEY-----\n"


def test_which_names_are_plainly_secrets():
    secret = """aws_credentials db-password.txt prod-secrets.yaml secrets.prod.json APIKeys.xlsx github_token
        Passwords(2).docx wifi-password.md
        id_ed25519 site.pem 数据库密码.txt me_accessKeys.csv secret_key.txt serviceAccountKey.json"""
    plain = """secrets-policy.md forgot-password.md password-reset.txt design-tokens.json token-costs.csv
        trade-secrets.pdf key-results.md keys.md auth-tokens.md
        secretary.txt 忘记密码.md 密码策略.txt 2026.csv"""
    assert list(filter(is_named_as_secret, f"{secret} {plain}".split())) == secret.split()


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("Use {} for now.", "AKIA" + RANDOM.upper()[:16]),
        ("密钥是{}，请保管", "sk-" + RANDOM),
        ("({})", "sk-proj-" + "a_b-" + RANDOM),
        ("see {}", "ghp_" + RANDOM),
        ("{}", "xoxb-" + "12345-" + RANDOM),
        ("{}", "sk_live_" + RANDOM),
        ("{}", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("postgres://app:{}@db.example/main", "p@ssword"),
        ("Authorization: Bearer {}", RANDOM),
        ("aws_secret_access_key = {}", RANDOM + "/a+b"),
        ('{{"apiKey": "{}", "n": 1}}', RANDOM.lower()),
        ("https://a.example/?token={}&page=2", RANDOM),
        ("DB_PASSWORD={}", "letmein"),
        ("DB_PASS={}", "letmein"),
        ("MAPS_KEY={}", RANDOM),
        ("secret_key_base: {}", RANDOM),
        ("<password>{}</password>", "letmein"),
        ("https://a.example/b?sv=1&sig={}&sp=r", RANDOM + "%3D"),
        ("The password is {}.", "hunter22"),
        ("**Password:** {}", "Tr0ub4dor!"),
        ("| Password | {} |", "tr0ub4dor"),
        ("数据库密码：{}，勿外传", "abc12345"),
    ],
)
def test_a_key_is_masked_and_nothing_around_it(text, key):
    assert mask_keys(text.format(key)) == text.format(MASK)
    assert mask_keys(text.format(MASK)) == text.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Commit 3f786850e387550fdab836ed7e6dc881de23001b, id 4f1c2a9e-77b1-4c1d-9a3e-178825320000.",
        f"sha256: {RANDOM}, cache_key: {RANDOM}, next_page_token: {RANDOM}",
        "A task-" + RANDOM + " and sk-learn-compatible-estimators-for-2026",
        "Password: required. Password: 12-character minimum. The password is argon2id.",
        "Password: AUTH-1234",
        "FIRST_PASS=enabled, SORT_KEY=created_at",
        "The secret is consistency. Cost per token: 0.000002. Bearer authentication-is-required-here",
        "token = os.environ['TOKEN'], API_KEY=${API_KEY}, PASSWORD=<yours>, api_key: YOUR_API_KEY_HERE_1",
        '{"password": 12345678, "token": 12345678901234567890}',
        "密码：8-20位字母和数字",
        "https://a.example:8080/@sam and https://a.example:80,sam@a.example",
        "It runs from -----BEGIN " + "PRIVATE KEY----- down to -----END PRIVATE KEY-----.",
    ],
)
def test_prose_ids_and_hashes_are_left_alone(text):
    assert mask_keys(text) == text


def test_a_private_key_keeps_its_lines_and_json_stays_json():
    expected = "\n".join([PEM.split("\n")[0], MASK, MASK, MASK, "-----END RSA PRIVATE KEY-----\n"])
    assert mask_keys(PEM) == expected
    assert json.loads(mask_keys(json.dumps({"key": PEM}))) == {"key": expected}


def test_sources_and_reviewed_files_are_masked_with_a_warning():
    Path("a.md").write_text(f"# Setup\n\ntoken: {RANDOM}\nDone.\n")
    loaded = load_sources(["a.md"], home=Path(".moot"))
    assert (
        loaded.sources[0].text == f"# Setup\n\ntoken: {MASK}\nDone.\n" == load_reviewed(["a.md"])[0][0].text
    )
    assert loaded.warnings == ["In a.md, a key or password was masked (line 3)."]


def test_a_key_in_a_heading_is_in_no_place_either():
    Path("a.html").write_text(f"<h1>{'word ' * 11}ghp_{RANDOM}</h1><p>Text.</p>")
    assert RANDOM[:10] not in repr(load_sources(["a.html"], home=Path(".moot")))


def test_every_secret_file_is_named_however_many_there_are():
    names = [f"site{number:02}.pem" for number in range(12)]
    for name in [*names, "plan.md"]:
        Path(name).write_text("Text.")
    assert f"{', '.join(names)} (may hold credentials)" in load_sources(["."], home=Path(".moot")).warnings[0]
