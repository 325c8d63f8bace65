"""The report in headless Chromium."""

import shutil
from dataclasses import replace

import pytest
from test_viewer import MARKUP, SOURCE, at, ferry_report, markup_report, token

from pinocchio_hf import Report
from pinocchio_hf.report import Sentence, Token
from pinocchio_hf.viewer import html_page

FOG, CARS = "Fog delayed it.", "It carried 40 cars."


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not path:
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML from a file. Any request for more, or any error, fails the test."""
    file, requests, errors = tmp_path / "page.html", [], []

    def visit(html, **options):
        file.write_text(html, encoding="utf-8-sig")
        page = browser.new_page(**options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        page.goto(file.as_uri())
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert set(requests) == {file.as_uri()} and not errors


def notebook(*reports):
    return "<!doctype html>" + "".join(report.to_html() for report in reports)


def lit(scope):
    return scope.locator(".pin-lit").all_text_contents()


def attended(scope):
    return scope.locator(".pin-attended").all_text_contents()


def word(scope, text):
    return scope.locator("[data-w]").get_by_text(text, exact=True).first


def details(scope):
    return scope.locator(".pin-details").inner_text().replace("\xa0", " ")


def style(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def long_report(count):
    lines = [f"Ferry {n} left at noon." for n in range(200)]
    source, chosen = "\n".join(lines), lines[-count:]
    sentences = [Sentence(line, evidence=[at(source, line)]) for line in chosen]
    return Report(" ".join(chosen), source, sentences=sentences)


@pytest.mark.parametrize("wrap", [html_page, notebook])
def test_pointing_lights_evidence_and_attention(visit, wrap):
    page = visit(wrap(ferry_report()))
    assert lit(page) == []
    resting = style(page.locator("mark", has_text=CARS), "textDecorationThickness")
    page.locator(".pin-sentences small").last.hover()
    assert (lit(page), attended(page)) == ([CARS], [])
    assert style(page.locator(".pin-lit"), "textDecorationThickness") != resting
    assert "closest" in details(page) and "its evidence" not in details(page)

    word(page, "delayed").hover()
    assert (lit(page), attended(page)) == ([FOG], ["Fog", "delayed"])
    assert style(page.locator(".pin-attended").first, "outlineStyle") == "solid"
    assert "passed by word rules · p_gen 0.30" in details(page)
    assert "“delayed” 50%, “Fog” 5%" in details(page)
    page.mouse.move(0, 700)
    assert (lit(page), attended(page)) == ([], [])


def test_the_keyboard_reaches_sentences_and_words(visit):
    page = visit(html_page(ferry_report()))
    page.get_by_label("p_gen").focus()
    for key, evidence, attention, said in [
        ("Tab", [FOG], [], "sentence 1"),
        ("ArrowRight", [FOG], ["noon", "Fog"], "p_gen 0.05"),
        ("ArrowRight", [FOG], ["Fog", "delayed"], "p_gen 0.30"),
        ("ArrowRight", [FOG], [], "refused Friday (unsupported date)"),
        ("Tab", [CARS], [], "sentence 2"),
        ("ArrowRight", [CARS], [], "taken back The captain wept. (not entailed)"),
        ("ArrowRight", [CARS], [], "no word check ran"),
        ("ArrowUp", [FOG], [], "sentence 1"),
        ("Shift+Tab", [FOG], [], "sentence 1"),
        ("Shift+Tab", [FOG], [], "sentence 1"),
        ("Shift+Tab", [], [], "Point at"),
    ]:
        page.keyboard.press(key)
        assert (lit(page), attended(page)) == (evidence, attention)
        assert said in details(page)


def test_a_long_summary_is_one_tab_stop_and_evidence_is_scrolled_to(visit):
    page = visit(html_page(long_report(50)))
    for key, line in [("Tab", 150), ("End", 199), ("ArrowUp", 198)]:
        page.keyboard.press(key)
        assert lit(page) == [f"Ferry {line} left at noon."]
        pane, mark = (page.locator(name).bounding_box() for name in (".pin-source", ".pin-lit"))
        assert pane["y"] < mark["y"] < pane["y"] + pane["height"] - mark["height"]
    assert page.locator("li[tabindex='0']").count() == 1
    assert page.evaluate("scrollY") == 0


def test_enter_goes_to_the_next_passage(visit):
    report = long_report(1)
    report.sentences[0].evidence.append((0, 21))
    page = visit(html_page(report))
    tops = []
    for key in ["Tab", "Enter", "Enter"]:
        page.keyboard.press(key)
        tops.append(page.locator(".pin-source").evaluate("pane => pane.scrollTop"))
    assert tops[0] == tops[2] == 0 < tops[1]


def test_a_touch_lights_evidence_within_a_phones_screen(visit):
    phone = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
    page = visit(html_page(long_report(9), ["x" * 200]), **phone)
    page.locator(".pin-head").evaluate("head => head.scrollIntoView()")
    page.get_by_text("Ferry 192").first.tap()
    assert lit(page) == ["Ferry 192 left at noon."]
    assert 0 < page.locator(".pin-lit").bounding_box()["y"] < 680
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("wrap", [lambda *reports: html_page(reports), notebook])
def test_two_reports_do_not_interfere(visit, wrap):
    page = visit(wrap(ferry_report(), ferry_report()), viewport={"width": 1200, "height": 1400})
    first, second = page.locator(".pin-report[data-coverage]").all()
    word(second, "Fog").hover()
    assert (lit(first), attended(first), lit(second)) == ([], [], [FOG])
    first.locator(".pin-sentences > li").last.focus()
    assert (lit(first), lit(second)) == ([CARS], [FOG])

    second.get_by_label("Coverage").check()
    shade = [style(each, "backgroundColor") for each in page.locator("[data-c]").all()]
    alpha = [float(colour.strip(")").split(",")[-1]) for colour in shade]
    # Noon, Fog and delayed drew 0.1, 0.9 and 1.
    assert alpha[:3] == [0, 0, 0] and 0 < alpha[3] < alpha[4] < alpha[5]


def test_a_fragment_that_a_notebook_adds_later_comes_alive(visit):
    page = visit("<!doctype html><body>")
    add = "html => document.body.append(document.createRange().createContextualFragment(html))"
    for _ in range(2):
        page.evaluate(add, ferry_report().to_html())
    word(page.locator(".pin-report").last, "Fog").hover()
    assert lit(page) == [FOG] and page.locator(".pin-details").count() == 2


@pytest.mark.parametrize("wrap", [html_page, notebook])
def test_markup_stays_text(visit, wrap):
    page = visit(wrap(markup_report()))
    page.locator("[data-w]").first.hover()
    assert MARKUP in details(page)
    assert page.locator(".pin-document").first.text_content().replace("[1]", "") == MARKUP
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [
        None,
        1,
        0,
    ]


def test_a_word_claims_no_more_than_its_tokens_record(visit):
    tokens = [token(" Fog"), token(" lin"), token("gered", "unchecked"), token(" long")]
    tokens[0] = Token(0, " Fog", "sentence check", 0.1, at(SOURCE, "Fo"))
    page = visit(html_page(Report("Fog: Fog lingered long", SOURCE, tokens=tokens)))
    said = []
    for each in page.locator("[data-w]").all():
        each.hover()
        said.append(details(page))
    assert "no record of a word check" in said[0] and "passed" not in said[0] + said[1]
    assert "attention: “Fog”\n" in said[1] and "not checked" in said[1]
    assert "in part passed by word rules; in part no word check ran" in said[2]
    assert page.locator("input").count() == 0


def test_without_scripts_the_evidence_shows_and_no_control_is_dead(visit):
    page = visit(notebook(replace(ferry_report(), dropped=[])), java_script_enabled=False)
    assert [mark.is_visible() for mark in page.locator(".pin-source mark").all()] == [True, True]
    assert page.locator("input, button, .pin-details").count() == 0
    page.get_by_text("Refused or taken back").click()
    assert page.get_by_text("The captain wept.").is_visible()
