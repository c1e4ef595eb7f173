"""The pages as Chromium shows them."""

import pypdfium2
import pytest

from engine.kinds.reports import to_html
from engine.render.html.charts import BarChart, Paragraph, Table, chart_page
from tests.render.html.screenshot import chromium
from tests.render.html.traces import events_of
from tests.support import results

PHONE, DESK = 360, 1280
UNBROKEN = "x" * 90

WORST_CONTRAST = """() => {
  const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3)
    .map(channel => channel / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
    .reduce((sum, c, index) => sum + c * [0.2126, 0.7152, 0.0722][index], 0);
  const behind = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  return [...document.body.querySelectorAll("*")]
    .filter(node => [...node.childNodes].some(child => child.nodeType === 3 && child.data.trim()))
    .map(node => {
      const style = getComputedStyle(node);
      const pair = [node instanceof SVGTextElement ? style.fill : style.color, behind(node)].map(luminance);
      return [(Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05), node.outerHTML.slice(0, 80)];
    })
    .sort((a, b) => a[0] - b[0])[0];
}"""


# The only browser of the session. It must close with this module: while Playwright runs, so does its
# event loop, and `asyncio.run` would fail in every later test.
@pytest.fixture(scope="module")
def tab():
    program = chromium()
    if program is None:
        pytest.skip("Chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a page from a file, and fails the test if it asks for anything else or the browser complains."""
    path, trouble = tmp_path / "report.html", []
    listeners = {
        "request": lambda request: request.url == path.as_uri() or trouble.append(request.url),
        "console": lambda message: trouble.append(message.text),
    }

    def load(html, width=DESK, scheme="light"):
        path.write_text(html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(color_scheme=scheme)
        tab.goto(path.as_uri())
        return tab

    for name, listener in listeners.items():
        tab.on(name, listener)
    load.trouble = trouble
    yield load
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    # A button has both, so that a browser which lacks the one can use the other.
    assert set(trouble) <= {"popovertarget is ignored on elements with commandfor."}


def page_of(result, change=None):
    inputs = results.inputs_of(result)
    if change:
        result = results.with_text(result, change)
        for source in [*inputs.sources, *inputs.documents]:
            source.name = change(source.name)
            source.text = "\n".join(change(line).replace("\n", " ") for line in source.text.split("\n"))
    return to_html(result, inputs, events_of(result))


def charts(text):
    table = Table(text, [text] * 6, [[text, *"12345"]])
    return chart_page(text, "en", [Paragraph(text), table, BarChart(text, [text], {text: [3], "b": [None]})])


def overflow(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


@pytest.mark.parametrize("build", results.BUILDERS)
def test_every_kind_fits_a_phone_and_is_legible_in_light_and_dark(show, build):
    page = show(page_of(build()), PHONE)
    assert overflow(page) == 0
    papers = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        ratio, element = page.evaluate(WORST_CONTRAST)
        assert ratio >= 4.5, element
    assert len(papers) == 2


@pytest.mark.parametrize(
    "build", [results.decision, results.costed_decision, results.revision, results.review, results.article]
)
def test_hostile_and_unbroken_text_stays_text_inside_the_page(show, build):
    page = show(page_of(build(), lambda text: f"{results.HOSTILE} {UNBROKEN} {text}"), PHONE)
    assert page.locator("script, img, [onerror], a:not([href^='#'])").count() == 0
    assert page.locator("h1").count() == 1
    assert "<script>alert(1)</script> <img src=x onerror=alert(1)>" in page.locator("main").inner_text()
    assert overflow(page) == 0


def test_a_chart_page_keeps_hostile_text_as_text_and_fits_a_phone(show):
    page = show(charts(results.HOSTILE + UNBROKEN), PHONE)
    assert page.locator("script, img, a").count() == 0
    assert page.locator("dt").inner_text().startswith("<script>alert(1)</script>")
    assert overflow(page) == 0


def test_the_policy_would_stop_a_script_that_got_in(show):
    page = show(page_of(results.decision()).replace("<main", "<script>document.title = 'ran'</script><main"))
    assert page.title() == "Which search should the catalogue use next year?"
    assert "Content Security Policy" in show.trouble.pop()


def test_the_answer_is_on_the_first_screen(show):
    page = show(page_of(results.decision()))
    for selector in ("h1", "#standing", "#dissent", "#would_reverse"):
        box = page.locator(selector).bounding_box()
        assert box["y"] + box["height"] < 800, selector


def test_a_citation_opens_and_closes_by_keyboard(show):
    page = show(page_of(results.decision()), PHONE)
    quote = page.locator("#quote-F3")
    assert not quote.is_visible()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert quote.locator("mark").inner_text().startswith("The hosted service keeps its index in Virginia")
    assert quote.get_by_text("OpenSearch answered at 70 ms").is_visible()
    box = quote.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE
    page.keyboard.press("Escape")
    assert not quote.is_visible()
    assert page.locator(".lead :focus").inner_text() == "F3"


@pytest.mark.parametrize("way_back", ["Escape", "Enter"])
def test_a_figure_opens_its_working_then_its_quote_and_the_way_back_keeps_the_place(show, way_back):
    page = show(page_of(results.costed_decision()), PHONE)
    page.locator(".costs").get_by_role("button", name="$280,800").focus()
    place = page.evaluate("scrollY")
    assert place > 800
    page.keyboard.press("Enter")
    assert "120 × 65 × 12 × 3" in page.locator("dialog[open] .formula").inner_text()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#quote-F6").get_by_text("Ledgerly accounts · 2026-10-28 09:15").is_visible()
    page.keyboard.press(way_back)
    assert page.locator("#working-W3 :focus").inner_text() == "$65 per seat per month"
    page.keyboard.press("Escape")
    assert page.locator("dialog[open]").count() == 0
    assert page.locator(".costs :focus").inner_text() == "$280,800"
    assert page.evaluate("scrollY") == place


def test_a_browser_without_commands_still_opens_a_working(show):
    page = show(page_of(results.costed_decision()).replace(" command", " data-command"))
    page.locator(".lead .figure").first.click()
    assert page.locator("#working-W4").is_visible()


def test_the_contents_are_one_tap_away_on_a_phone_and_an_id_links_to_its_part(show):
    page = show(page_of(results.full_prd()), PHONE)
    page.locator("#R3 > .permalink").click()
    assert page.url.endswith("#R3")
    assert 0 <= page.locator("#R3:target").bounding_box()["y"] < 100
    assert page.locator(".to-contents").bounding_box()["y"] < 800
    page.locator(".to-contents").click()
    assert 0 <= page.locator("nav .nested").first.bounding_box()["y"] < 800


def test_paper_has_the_contents_and_names_each_figures_working(show):
    page = show(page_of(results.costed_decision()))
    printed = "".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))
    printed = "".join(printed.split())
    assert "$273,750W4" in printed
    assert printed.count("=120×65×12×3") == 1
    assert printed.count("Aboutthisrun") == 2


def test_a_thread_unfolds_by_keyboard_and_when_a_link_leads_to_it(show):
    page = show(page_of(results.decision()))
    assert not page.locator("#O1 ins").first.is_visible()
    page.locator(".thread summary").first.press("Enter")
    assert page.locator("#O1 ins").first.is_visible()
    assert not page.locator("#O3").is_visible()
    page.get_by_role("link", name="O3 upheld").press("Enter")
    page.locator("#O3").wait_for(state="visible", timeout=5000)


def test_print_shows_what_is_folded(show):
    page = show(page_of(results.decision()))
    folded = "It adds no dependency."
    assert not page.get_by_text(folded).is_visible()
    printed = " ".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))
    assert folded in printed
    assert "notes/search-trial.md:4" in printed


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_a_finding_sits_beside_its_line_or_under_it_on_a_phone(show, width):
    page = show(page_of(results.review()), width)
    line = page.locator("[data-line='8']").bounding_box()
    note = page.locator("#finding-O3").bounding_box()
    if width == DESK:
        assert note["x"] >= line["x"] + line["width"]
        assert note["y"] == pytest.approx(line["y"], abs=4)
    else:
        assert line["y"] < note["y"] < page.locator("[data-line='9']").bounding_box()["y"]


def test_long_module_names_stay_inside_their_boxes(show):
    result = results.full_prd()
    names = [
        "Membership management and communications workflow",
        "会员通知与逾期提醒以及消息送达状态跟踪和重试模块",
    ]
    for module, name in zip(result.prd.modules, names, strict=False):
        module.name = name
    page = show(page_of(result))
    widths = page.locator(".graph text").evaluate_all("texts => texts.map(text => text.getBBox().width)")
    assert len(widths) == 8
    assert max(widths) < float(page.locator(".graph rect").first.get_attribute("width"))
