import pytest

from engine.errors import InputError
from engine.evidence.formats import rtf, seen
from tests.support.documents import headings, lines, omissions

HEAD = r"""{\rtf1\ansi\ansicpg1252\deff0
{\fonttbl{\f0 Arial;}{\f1\fcharset2{\*\panose 05}Symbol;}{\f2\fcharset134 SimSun;}{\f3\fcharset2 Wingdings;}}
{\colortbl;\red0\green0\blue0;\red255\green255\blue255;}{\stylesheet{\s1\b heading 1;}}{\info{\title No}}"""


def read(body):
    return rtf.read(f"{HEAD}{body}}}".encode("cp1252"), "a.rtf")


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        (r"{\strike 49}", seen.STRUCK),
        (r"\striked1 49\striked0 ", seen.STRUCK),
        (r"{\deleted 49}", seen.STRUCK),
        (r"\v 49\plain ", seen.HIDDEN),
        (r"{\cf2 49}", seen.HIDDEN),
        (r"{\*\annotation 49}", seen.COMMENT),
    ],
)
def test_an_old_price_is_left_out_and_reported(old, cause):
    source = read(rf"\s1 Prices\par\pard ${old}{{\revised 59}}")
    assert (lines(source), omissions(source)) == (["Prices", "$59"], [(cause, "Prices")])
    assert headings(source) == [("Prices", 1)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"10{\super 6} CO\sub 2\nosupersub  $19{\up6 99}", ["10^6 CO_2 $19^99"]),
        (r"$40{\super\chftn{\footnote\pard{\super\chftn} Net.}}", ["$40[^1]", "[^1]: Net."]),
        (r"\'a312 {\f2\'bc\'db\'81A} {\f1\'a3} {\f3\u-3844\'fc}", ["£12 价丄 ≤ ✓"]),
        (r"\u8364?12 {\uc2\u20215\'bc\'db 5}{\uc0\u8804 7} \u-10179?\u-8704?", ["€12 价 5≤7 😀"]),
        ("a\\\nb\\line c \\{\\\\\\} 1\n2", ["a", "b", "c {\\} 12"]),
        (r"{\cf1\highlight1 49}{\cf2\highlight1 59}", ["59"]),
        (r"{\*\shppict{\pict 00}}\par\intbl Fee\cell{\cf2 49}59\cell\row", ["[picture]", "| Fee | 59 |"]),
        (r"\trowd\clcbpat1\cellx1\cellx2\intbl{\cf2 Fee}\cell 59\cell\row", ["| Fee | 59 |"]),
        (r"{\listtext 4.\tab}A\par{\listtext\f1\'b7\tab}B\par", ["4. A", "- B"]),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt Terms}} {\*\unknown 9}', ["Terms"]),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}", ["☒"]),
        (r"{\header In thousands\par}{\footer Page \chpgn\par}Fee", ["In thousands", "Fee"]),
        (r"A{\shp{\*\shpinst{\shptxt In a box.\par}}{\shprslt In a box.}}", ["A", "In a box."]),
        (r"{\*\shppict{\pict\bin3 }}}}}{\nonshppict{\pict 00}}", ["[picture]"]),
        (r"{\object{\*\objclass Excel.Sheet.8}{\*\objdata 01}{\result 9}}", ["[object: Excel.Sheet.8]"]),
        (r"{\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr a+b}}}}{\mmathPict{\pict 00}}}", ["1/(a+b)"]),
        (
            r"\trowd\clvmgf\cellx100\cellx200\cellx300\intbl Alder\cell 1\cell 2\cell\row"
            r"\trowd\clvmrg\cellx100\cellx300\intbl\cell Free\cell\row\pard After",
            ["| Alder | 1 | 2 |", "| Alder | Free | Free |", "After"],
        ),
        (
            r"\intbl Alder\cell\itap2 Seat\nestcell Setup\nestcell{\*\nesttableprops\trowd\nestrow}"
            r"40\nestcell 900\nestcell{\*\nesttableprops\trowd\nestrow}{\nonesttables\par}"
            r"\itap1\cell\trowd\cellx100\cellx200\row",
            ["| Alder | Seat: 40; Setup: 900 |"],
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_the_text_is_what_is_seen(body, expected):
    assert lines(read(body)) == expected


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"\ls1 Step\par", "numbers or bullets"),
        (r"\f2\'bc", "encoding"),
        ("{Open", "ends early"),
        (r"{\field{\*\fldinst FORMCHECKBOX}{\fldrslt}}", "no stored value"),
    ],
)
def test_what_may_be_missing_is_reported(body, cause):
    (omission,) = read(body).omissions
    assert cause in omission.cause


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        ("not a .rtf", b"Plain"),
        ("damaged", rb"{\rtf1 The fee is 12"),
        ("too deeply", rb"{\rtf1" + b"{" * 9999),
    ],
    ids=range(3),
)
def test_a_file_that_cannot_be_read_names_the_cause(cause, data):
    with pytest.raises(InputError, match=cause):
        rtf.read(data, "a.rtf")


@pytest.mark.parametrize(
    ("text", "encoding", "code_page"),
    [
        ("£12 报价 😀 café", "utf-8", 1252),
        ("£12 café", "utf-8-sig", 1252),
        ("£12 café", "cp1252", 1252),
        ("报价为每年", "gbk", 936),
    ],
)
def test_letters_that_are_not_escaped_are_read(text, encoding, code_page):
    data = rf"{{\rtf1\ansi\ansicpg{code_page} {text} \u8804?5}}".encode(encoding)
    assert lines(rtf.read(data, "a.rtf")) == [f"{text} ≤5"]
