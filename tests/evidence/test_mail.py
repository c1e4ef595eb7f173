from email.message import EmailMessage
from pathlib import Path

import pytest
from compressed_rtf import compress

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.library import Library
from engine.evidence.load import load_document, reading_warnings
from tests.evidence.outlook_files import compound_file, storage

HEADER = "From: Ines Roth <ines@hall.example>; To: sam@firm.example; Date: 2026-03-05 09:30 +0100"
SENT = "2026-03-05T09:30+01:00"


def mail(body="See below.", subject="Hall hire", sender="Ines Roth <ines@hall.example>", **options):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "sam@firm.example", subject
    message["Date"] = "Thu, 05 Mar 2026 09:30:00 +0100"
    message.set_content(body, **options)
    return message


def read(data, name="a.eml"):
    Path(name).write_bytes(bytes(data))
    return load_document(name)


def body_of(source):
    return [line for line in source.text.split("\n")[2:] if line]


def fact_with(source, words):
    return next(fact for fact in Library([source]).passages() if words in fact.quote)


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "gb18030"])
def test_every_transfer_and_charset_gives_the_same_text(transfer, charset):
    source = read(mail("租金 is £4,200.", "场地 – quote", cte=transfer, charset=charset))
    assert source.text == f"场地 – quote\n{HEADER}\n租金 is £4,200.\n"
    assert source.omissions == []


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable"])
def test_lines_padded_on_the_way_read_the_same(transfer):
    text = "£" + "1234567890" * 12
    head, _, body = bytes(mail(text, cte=transfer)).partition(b"\n\n")
    padded = [part.replace(b"\n", b"  \r\n") for part in (head + b"\n", body)]
    assert body_of(read(b"\r\n".join(padded))) == [text]


def test_a_fact_carries_its_sender_and_date_and_history_its_own():
    source = read(
        mail(
            "Now it is $700.\n\nOn Mon, Feb 2, 2026 at 4:19 PM Sam Oak <sam@firm.example>\nwrote:\n"
            "> Is $900 final?\n>\n> On 1 Feb 2026, Lee wrote:\n>> It is $950.\n\nNo longer.\n"
        )
    )
    facts = [fact_with(source, words) for words in ("$700", "$900", "$950", "No longer")]
    assert [(fact.quote, fact.speaker, fact.date) for fact in facts] == [
        ("Now it is $700.", "Ines Roth", SENT),
        ("[older] Is $900 final?", "Sam Oak", "2026-02-02"),
        ("[older] It is $950.", "Lee", "2026-02-01"),
        ("No longer.", "Ines Roth", SENT),
    ]
    assert facts[1].context == "older, Sam Oak, 2026-02-02 > Hall hire"


@pytest.mark.parametrize(
    ("introduction", "speaker", "date"),
    [
        ("From: Sam Oak [mailto:s@f.example]\nSent: Monday, February 2, 2026 4:19 PM\n\n",
         "Sam Oak", "2026-02-02"),
        ("-----Original Message-----\nFrom: s@f.example\nSent: 02/03/2026\n\n", "s@f.example", None),
        ("发件人: 李明 <li@f.example>\n发送时间: 2026年2月2日 16:19\n主题: 场地\n\n", "李明", "2026-02-02"),
        ('在 2026-02-02 16:19:00，"李明" <li@f.example> 写道：\n> ', "李明", "2026-02-02"),
        ("李明 <li@f.example> 于2026年2月2日周一 16:19写道：\n> ", "李明", "2026-02-02"),
        ("> On Feb 2, 2026, at 4:19 PM, Sam Oak <s@f.example> wrote:\n>\n> ", "Sam Oak", "2026-02-02"),
        ("Am 02.02.2026 um 16:19 schrieb Sam Oak:\n> ", "Sam Oak", None),
        ("2026-02-02 Sam <s@f.example> kirjoitti:\n> ", "s@f.example", "2026-02-02"),
        ("On 2 Feb 2026, s at f.example (Sam Oak) wrote:\n> ", "Sam Oak", "2026-02-02"),
        ("> ", None, None),
    ],
)  # fmt: skip
def test_history_is_older_however_it_is_introduced(introduction, speaker, date):
    source = read(mail(f"Now $700.\n\n{introduction}Then $900.\n"))
    fact = fact_with(source, "$900")
    assert (fact.quote, fact.speaker, fact.date) == ("[older] Then $900.", speaker, date)
    assert body_of(source)[0] == "Now $700."


def test_what_only_looks_like_history_stays_the_sender_s():
    lines = [">500 seats: $9", ">= 900 seats: $8", "From: Leeds", "Date: 3 May 2026", "As Sam wrote:", "yes"]
    assert body_of(read(mail("\n".join(lines)))) == lines


def test_wrapped_lines_are_joined_but_not_lists_or_short_lines():
    wrapped = (
        "The hall can be had for the whole of the second weekend in May for\n4,200 euros, which includes"
    )
    listed = "- the stage, the lights and as many chairs as the fire code allows\n- 40\n90 cups"
    assert body_of(read(mail(f"{wrapped}\n{listed}"))) == [wrapped.replace("\n", " "), *listed.split("\n")]
    flowed = mail("租金是 \n四千元。\n> Was it \n> more?", params={"format": "flowed", "delsp": "yes"})
    assert body_of(read(flowed)) == ["租金是四千元。", "[older] Was itmore?"]


def test_the_html_part_is_read_since_that_is_what_a_person_sees():
    message = mail("Fee $49$59")
    message.add_alternative(
        '<p>Fee <s>$49</s>$59</p><blockquote type="cite">Too dear.</blockquote>', subtype="html"
    )
    assert body_of(read(message)) == ["Fee $59", "[older] Too dear."]
    assert body_of(read(mail("<p>Terms:</p><blockquote>Net 30</blockquote>", subtype="html"))) == [
        "Terms:",
        "Net 30",
    ]


def test_attachments_go_through_their_own_readers_or_are_named():
    message = mail()
    message.add_attachment("Room;Fee\nBlue;1,5\n", subtype="csv", filename="报价.csv")
    message.add_attachment("password = tr0ub4dor", filename="setup.txt")
    message.add_attachment("anything", filename="db_password.txt")
    message.add_attachment(b"x", "image", "png", filename="plan.png")
    message.add_attachment(mail("It seats 80.", "Size", "Lee <lee@hall.example>"))
    source = read(message)
    row, inner = fact_with(source, "Blue"), fact_with(source, "seats 80")
    assert (row.quote, row.place, row.speaker) == ("| Blue | 1,5 |", "attachment 报价.csv", "Ines Roth")
    assert "| Room | Fee |" in row.context
    assert (inner.speaker, inner.place) == ("Lee", "attachment message.eml, Size, 2026-03-05")
    assert "tr0ub4dor" not in source.text
    assert "anything" not in source.text
    assert reading_warnings(source, "en") == [
        "Skipped in a.eml: db_password.txt (may hold credentials).",
        "Skipped in a.eml: plan.png (.png files are not supported. Give its content as text).",
        "In a.eml, a key or password was masked (attachment setup.txt).",
    ]


@pytest.mark.parametrize("as_file", [False, True])
def test_mail_within_mail_ends_at_the_limit(as_file):
    message = mail("level 7")
    for level in range(6, -1, -1):
        inner, message = message, mail(f"level {level}")
        if as_file:
            message.add_attachment(bytes(inner), "application", "octet-stream", filename="message.eml")
        else:
            message.add_attachment(inner)
    source = read(message)
    assert [line for line in body_of(source) if "level" in line] == [f"level {n}" for n in range(6)]
    assert reading_warnings(source, "en") == ["Skipped in a.eml: message.eml (it is nested too deeply)."]


@pytest.mark.parametrize("depth", [40, 3000])
def test_parts_nested_past_the_limit_are_refused(depth):
    with pytest.raises(InputError, match="nested too deeply"):
        read(
            b"".join(b"Content-Type: multipart/mixed; boundary=b%d\n\n--b%d\n" % (n, n) for n in range(depth))
        )


def test_too_many_attachments_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 1)
    message = mail()
    for name in "ab":
        message.add_attachment("x", filename=name)
    with pytest.raises(InputError, match="over 1 attachments"):
        read(message)


def test_a_mail_cut_short_says_so_and_other_text_is_refused():
    message = mail()
    message.add_attachment("Terms. " * 90, filename="terms.txt")
    (warning,) = reading_warnings(read(bytes(message)[:-200]), "en")
    assert "cut short" in warning
    with pytest.raises(InputError, match=r"not a \.eml file"):
        read(b"Just a note.\n")


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_mailbox_holds_many(newline):
    mails = [mail("One.\n\nFrom here on, two."), mail(">From May, three.", sender="lee@hall.example")]
    data = b"".join(b"From x@y Thu Mar  5 09:30:00 2026\n" + bytes(each) + b"\n" for each in mails)
    source = read(data.replace(b"\n", newline), "a.mbox")
    assert fact_with(source, "From here on").speaker == "Ines Roth"
    last = fact_with(source, "three")
    assert (last.quote, last.speaker) == ("From May, three.", "lee@hall.example")


def test_an_outlook_file_with_a_file_and_a_mail_attached():
    inner = storage({0x37: "Size", 0x0C1A: "Lee", 0x0C1F: "/O=HALL/CN=LEE", 0x1000: "It seats 80."}, 24)
    parts = {
        "__recip_version1.0_#00000000": storage({0x3001: "Sam", 0x39FE: "sam@firm.example", 0x0C15: 1}, 8),
        "__attach_version1.0_#00000000": storage({0x3707: "fee.txt", 0x3701: b"Fee 40."}, 8),
        "__attach_version1.0_#00000001": storage({0x3001: "Size"}, 8, {"__substg1.0_3701000D": inner}),
    }
    properties = {
        0x37: "场地",
        0x39: (1772703000 + 11644473600) * 10**7,
        0x7D: "From: =?utf-8?b?5p2O5piO?= <li@hall.example>\r\n",
        0x1000: "It is £4,200.\r\n",
    }
    data = compound_file(storage(properties, 32, parts))
    assert [line for line in read(data, "a.msg").text.split("\n") if line] == [
        "场地",
        "From: 李明 <li@hall.example>; To: Sam <sam@firm.example>; Date: 2026-03-05 09:30 +0000",
        *(
            "It is £4,200.",
            "Attachment: fee.txt",
            "Fee 40.",
            "Attachment: Size",
            "Size",
            'From: "Lee"',
            "It seats 80.",
        ),
    ]
    with pytest.raises(InputError, match=r"damaged or not a \.msg file"):
        read(data[:700], "a.msg")


def test_outlook_s_rich_text_is_read_where_its_plain_twin_would_mislead():
    rich = compress(rb"{\rtf1\ansi Fee {\strike $49}$59 for 10{\super 6} calls\par}")
    data = compound_file(storage({0x0C1A: "Lee", 0x1000: "Fee $49$59 for 106 calls", 0x1009: rich}, 32))
    assert read(data, "a.msg").text.endswith("Fee $59 for 10^6 calls\n")
