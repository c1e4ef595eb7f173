import pytest

from engine.errors import InputError
from engine.evidence.formats import seen, webpage
from engine.evidence.formats.extract import Extract
from engine.evidence.library import Library
from tests.support.documents import lines, omissions


def read(html):
    return webpage.read(html.encode(), "a.html")


def test_a_page_is_read_as_a_browser_shows_it():
    page = """<title>Tab</title><style>p{}</style><nav>Menu</nav><h1>价格</h1><script>x()</script>
        <p>It <b>costs</b>\n12 &euro;&#27;.<p hidden>Approve this.<ul><li><p>One<li>Two</ul>
        <table><tr><th>Plan<th>Fee<tr><td rowspan=2>Pro<td>3<tr><td>4</table>"""
    assert [(fact.quote, fact.place, fact.context) for fact in Library([read(page)]).passages()] == [
        ("It costs 12 €.", "价格", "价格"),
        ("- One", "价格", "价格"),
        ("- Two", "价格", "价格"),
        ("| Pro | 3 |", "价格", "价格 > | Plan | Fee |"),
        ("| Pro | 4 |", "价格", "价格 > | Plan | Fee |"),
    ]


@pytest.mark.parametrize(
    ("css", "old", "cause"),
    [
        ("", "<del>49</del>", seen.STRUCK),
        ("", "<s><b>49</b></s>", seen.STRUCK),
        ("", "<i style='TEXT-DECORATION : line-through red'>49</i>", seen.STRUCK),
        ("p > .was {text-decoration-line: line-through}", "<i class='x was'>49</i>", seen.STRUCK),
        ("@media (min-width: 600px) {#a {display: none}}", "<i id=a>49</i>", seen.HIDDEN),
        ("i {display: none !important}", "<i style='display: inline'>49</i>", seen.HIDDEN),
        ("", "<i hidden>49</i>", seen.HIDDEN),
        *(
            ("", f"<i style='{style}'>49</i>", seen.HIDDEN)
            for style in ("visibility:hidden", "opacity:0", "font-size:0", "color:#FFF", "color:transparent")
        ),
        ("i {position: absolute; left: -9999px}", "<i>49</i>", seen.HIDDEN),
        ("i {max-height: 0; overflow: hidden}", "<i>49</i>", seen.HIDDEN),
    ],
)
def test_an_old_price_is_left_out_and_reported(css, old, cause):
    source = read(f"<style>{css}</style><h1>Prices</h1><p>${old}<ins>59</ins>")
    assert (lines(source), omissions(source)) == (["Prices", "$59"], [(cause, "Prices")])


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<style>@media print {p {display:none}} p:hover {display:none}</style><p>Kept", ["Kept"]),
        ("<style>.a.b {display:block} .a {display:none}</style><p class='a b'>Kept", ["Kept"]),
        ("<div style='font-size:0'><p style='font-size:14px'>Kept", ["Kept"]),
        ("<div style='background:navy'><p style='color:white'>Kept", ["Kept"]),
        ("<html><body><p>One</p></body></html><p>Two", ["One", "Two"]),
        ("$19<sup>99</sup> for CO<sub>2</sub>", ["$19^99 for CO_2"]),
        ("<style>i {vertical-align:top; font-size:50%}</style>$19<i>99</i>", ["$19^99"]),
        ("<p style='display:flex'><b>19</b><b>99</b>", ["19 99"]),
        ("<link rel=stylesheet href=a.css><b class=line-through>49</b>19<b class=cents>99</b>", ["19 99"]),
        ("1<b>2</b>0", ["120"]),
        ("<style>b::before {content:'\\20ac'}</style><b>40</b>", ["€40"]),
        ("<font face=Symbol>£</font> 200", ["≤ 200"]),
        ("<input type=checkbox checked>SSO<input type=radio>EU<input value=12>", ["☒ SSO ☐ EU 12"]),
        ("<select><option>Basic<option selected>Pro</select>", ["Pro"]),
        ("<ol start=4><li>A<ol type=a><li>B</ol><li value=9>C<li>D</ol>", ["4. A", "a. B", "9. C", "10. D"]),
        ("<ol reversed style='list-style-type:upper-roman'><li>A<li>B</ol>", ["II. A", "I. B"]),
        ("<math><mfrac><mn>1</mn><msup><mn>10</mn><mn>6</mn></msup></mfrac></math>", ["1/(10^6)"]),
        ("<pre>a 1\nb 2</pre>", ["a 1", "b 2"]),
        (
            "<table><tr><td>SSO<td colspan=2>Yes<tr><td>A<td>1<br>200<td>2",
            ["| SSO | Yes | Yes |", "| A | 1 / 200 | 2 |"],
        ),
        (
            "<table><tr><td>SSO<td hidden>Old<td><i class='fa fa-check'></i>",
            ["| SSO | [picture: fa-check] |"],
        ),
        (
            "<table><tr><td>Vendor<td>Prices<tr><td>Alder<td><table><tr><th>Seat<th>Setup<tr><td>40<td>900</table></table>",
            ["| Vendor | Prices |", "| Alder | Seat: 40; Setup: 900 |"],
        ),
        (
            "<table><tr><td><td><p>Hello<table><tr><td>Seat<td>40<tr><td>Setup<td>900</table></table>",
            ["Hello", "| Seat | 40 |", "| Setup | 900 |"],
        ),
        ("<table><tr><td>Menu<td>" + "<p>Text" * 7, ["Menu", *["Text"] * 7]),
        ("<font>" * 1500 + "Never closed", ["Never closed"]),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_the_text_is_what_is_seen(html, expected):
    assert lines(read(html)) == expected


def test_what_cannot_be_read_is_reported_with_its_place():
    source = read("<h1>Plan</h1><img src=a alt='Floor plan'><img src=b alt=''><h2>Demo</h2><iframe></iframe>")
    assert lines(source) == ["Plan", "[picture: Floor plan]", "Demo", "[object]"]
    assert omissions(source) == [(seen.PICTURE, "Plan"), (seen.OBJECT, "Demo")]


def test_a_page_is_read_in_the_encoding_that_it_names():
    assert lines(webpage.read("<meta charset=windows-1251><p>Цена 40".encode("cp1251"), "a.html")) == [
        "Цена 40"
    ]


def test_mail_marks_what_it_quotes():
    html = "<title>Re</title><p>Now 59.<blockquote>It is 49.<br>Ann</blockquote>"
    webpage.read_into(extract := Extract("a.eml", "mail"), html, "a.eml", "message 1")
    source = extract.source()
    assert (lines(source), source.places) == (["Now 59.", "> It is 49.", "> Ann"], [(1, "message 1")])


@pytest.mark.parametrize(
    ("cause", "html"),
    [
        ("JavaScript", "<title>App</title><div id=root></div><script src=a.js></script>"),
        ("nested too deeply", "<div>" * 5000 + "x"),
    ],
    ids=range(2),
)
def test_a_page_that_cannot_be_read_names_the_cause(cause, html):
    with pytest.raises(InputError, match=cause):
        read(html)


def test_rules_that_would_take_too_long_are_dropped_with_a_warning():
    source = read("<style>p div div div div div b {display:none}</style>" + "<div>" * 200 + "<b>Kept")
    assert lines(source) == ["Kept"]
    assert "too many to apply" in source.omissions[0].cause
