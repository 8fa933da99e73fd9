"""The pages of `report --format html`, in Chromium: on a screen, on a phone and on paper."""

import html
import json
import os
import re
import shutil
import subprocess
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from conftest import PROGRAM
from playwright.sync_api import Browser, Page, sync_playwright

SEARCHES = """
seed = 3
cost = "evaluations"
trials = 30

[[case]]
algorithm = [
    "queens-hill-climb", "queens-first-choice", "queens-anneal", "queens-tabu",
    "queens-beam", "queens-min-conflicts", "queens-swap", "queens-genetic",
]
n = [4, 5, 6]
"""

VALUES = """
seed = 3
trials = 30
minimize = "best_h"

[[case]]
algorithm = ["queens-anneal", "queens-tabu"]
n = [20, 30]
max_steps = 10
"""

MARKUP = "<img src=x onerror=alert(1)>&amp;"
PAGES = ["claims", "searches", "instances", "values"]
PHONE = 390
# A Linux without Helvetica and Arial draws the figures in this.
WIDEST_FONT = "DejaVu Sans"


def over_instances() -> str:
    """Nine solvers with long names on 24 instances. The last instance is too hard for most."""
    rows = ["case,outcome,seconds"]
    for solver in range(9):
        name = f"a-solver-with-a-long-name+heuristic=variant-number-{solver}" if solver else MARKUP
        for instance in range(24):
            seconds = (1 + instance) * (1 + solver) * (10 + (instance * solver) % 7) / 1000
            end = "max_seconds,10" if instance == 23 and solver > 1 else f"solved,{seconds}"
            rows.append(f"{name}+instance=formula-{instance}.cnf+max_seconds=10,{end}")
    return "\n".join(rows)


@dataclass
class Made:
    """A page, and the JSON of the same report."""

    path: Path
    findings: dict[str, Any]


Opener = Callable[..., Page]


@pytest.fixture(scope="module")
def made(folder: Path, tmp_path_factory: pytest.TempPathFactory) -> dict[str, Made]:
    home = tmp_path_factory.mktemp("pages")

    def lasvegas(*arguments: str | Path) -> bytes:
        return subprocess.check_output([PROGRAM, *arguments], cwd=home)

    for name, experiment in [("searches", SEARCHES), ("values", VALUES)]:
        (home / f"{name}.toml").write_text(experiment)
        lasvegas("run", f"{name}.toml", "--out", name, "--quiet")
    (home / "instances.csv").write_text(over_instances())
    sources: list[str | Path] = [folder, "searches", "instances.csv", "values"]
    pages = {}
    for name, source in zip(PAGES, sources, strict=True):
        path = home / f"{name}.html"
        path.write_bytes(lasvegas("report", source, "--format", "html"))
        pages[name] = Made(path, json.loads(lasvegas("report", source, "--format", "json")))
    return pages


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def visit(browser: Browser, made: dict[str, Made]) -> Iterator[Opener]:
    """Opens a page. It may log no error, and ask for nothing but itself."""
    pages, faults = [], []

    def open_page(name: str, width: int = 1280, **options: Any) -> Page:
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        address = made[name].path.as_uri()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda it: None if it.url == address else faults.append(it.url))
        page.goto(address)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def unfold(page: Page) -> None:
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


def squeezed(text: str) -> str:
    """Without the line breaks and ligatures that print adds."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("claims", r"A claim does not hold: magic-random\+n=3 takes [\d,]+ tries per solution"),
        ("searches", r"queens, in evaluations per solution: .* best at "),
        ("instances", rf"24 instances, .*{re.escape(MARKUP)} is best, .* in PAR-2 seconds"),
        ("values", r"queens, max_steps=10, in mean best_h: queens-tabu is best at every size,"),
    ],
)
def test_the_answer_is_on_the_first_screen_of_a_phone(
    visit: Opener, name: str, answer: str
) -> None:
    verdict = visit(name, PHONE, java_script_enabled=False).locator(".verdict").first
    assert re.match(answer, verdict.inner_text())
    box = verdict.bounding_box()
    assert box and box["y"] + box["height"] < 500


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_to_one_place_and_headings_skip_no_level(visit: Opener, name: str) -> None:
    page = visit(name)
    ids = Counter(page.evaluate("[...document.querySelectorAll('[id]')].map(it => it.id)"))
    links = page.evaluate(
        "[...document.querySelectorAll('a:not([download])')].map(it => it.getAttribute('href'))"
    )
    assert len(links) > 10 and max(ids.values()) == 1
    assert [link for link in links if link[0] != "#" or link[1:] not in ids] == []
    levels = page.evaluate(
        "[...document.querySelectorAll('h1,h2,h3,h4,h5,h6')].map(it => +it.tagName[1])"
    )
    assert levels[0] == 1 and all(b <= a + 1 for a, b in pairwise(levels))
    assert page.locator("tbody tr:not(:has(> th[scope]))").count() == 0
    assert page.locator("figure > svg:not([role=img]:has(> title))").count() == 0


def follow(page: Page, link: str) -> str:
    """Clicks a link, sees that its target is in the window, and gives the text around that."""
    page.locator(link).first.click()
    target = page.locator(":target")
    box = target.bounding_box()
    assert target.is_visible() and box and 0 <= box["y"] < 800
    return target.locator("..").inner_text()


def test_links_lead_to_a_case_and_back_without_the_script(visit: Opener) -> None:
    page = visit("claims", java_script_enabled=False)
    assert "not-reproduced" in follow(page, "#answer a:text-is('The claim')")
    case = follow(page, "tbody:has(:target) a")
    assert case.startswith("magic-random+n=3: 5,000 of 5,000 trials solved")
    assert "not-reproduced" in follow(page, ":target a:text('the claim on mean_tries')")
    assert follow(page, "nav a:text-is('Make it again')")

    page = visit("searches", java_script_enabled=False)
    assert follow(page, "#sweeps thead a:text-is('n=5')").startswith("queens, n=5")
    case = follow(page, ":target a:text-is('queens-tabu')")
    assert case.startswith("queens-tabu+n=5:")
    assert follow(page, ":target a:text('the ranking')").startswith("queens, n=5")


@pytest.mark.parametrize("name", PAGES)
def test_a_phone_shows_each_row_whole(visit: Opener, name: str) -> None:
    page = visit(name, PHONE)
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    outside = page.evaluate(
        """[...document.querySelectorAll('tbody th, tbody td, figure')]
            .filter(it => it.getBoundingClientRect().right > innerWidth)
            .map(it => it.parentElement.textContent)"""
    )
    assert outside == []


@pytest.mark.parametrize("name", PAGES)
@pytest.mark.parametrize(("paper", "has_script"), [("A4", False), ("Letter", True)])
def test_print_has_every_verdict_row_and_figure(
    visit: Opener, made: dict[str, Made], name: str, paper: str, has_script: bool
) -> None:
    page = visit(name, java_script_enabled=has_script)
    parts = page.evaluate(
        """[...document.querySelectorAll('.verdict, summary, tbody tr, pre.command')]
            .map(it => it.textContent)"""
    )
    # A <title> inside a shortened name is its tooltip, which does not print.
    figures = page.evaluate(
        """[...document.querySelectorAll('figure')].map(figure => [...figure.querySelectorAll('text')]
            .flatMap(text => [...text.childNodes])
            .map(it => it.nodeName == 'title' ? '' : it.textContent).join(''))"""
    )
    assert len(figures) > 1 and all(figures)
    pdf = page.pdf(format=paper)
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=pdf).decode()
    printed = squeezed(text)
    wanted = Counter(map(squeezed, parts + figures))
    assert [part for part, times in wanted.items() if printed.count(part) < times] == []
    verdicts = Counter(claim["verdict"] for claim in made[name].findings["claims"])
    for verdict, times in verdicts.items():
        assert len(re.findall(rf"\s{verdict}$", text, re.MULTILINE)) >= times

    # Chromium would shrink a page that is too wide. A4 has 182 mm between the margins.
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 688


@pytest.mark.parametrize("name", PAGES)
def test_text_stays_inside_its_figure_in_the_widest_font(visit: Opener, name: str) -> None:
    assert subprocess.check_output(["fc-list", WIDEST_FONT]), f"this test needs {WIDEST_FONT}"
    page = visit(name)
    unfold(page)
    outside = page.evaluate(
        """font => [...document.querySelectorAll('figure text')].filter(text => {
            text.style.fontFamily = font;
            const own = text.getBoundingClientRect();
            const figure = text.ownerSVGElement.getBoundingClientRect();
            return own.left < figure.left || own.right > figure.right || own.top < figure.top;
        }).map(text => text.textContent)""",
        WIDEST_FONT,
    )
    assert outside == []


def test_dark_mode_has_light_text_and_light_figures_but_not_in_print(visit: Opener) -> None:
    page = visit("searches", color_scheme="dark")

    def brightness(selector: str, style: str) -> float:
        script = f"it => getComputedStyle(it).{style}"
        colour = page.locator(selector).first.evaluate(script)
        return sum(map(float, re.findall(r"[\d.]+", colour)[:3])) / 3

    assert brightness("body", "backgroundColor") < 60
    assert min(brightness("body", "color"), brightness("figure text", "fill")) > 160
    page.emulate_media(media="print")
    assert max(brightness("body", "color"), brightness("figure text", "fill")) < 100


def test_a_figure_is_saved_as_the_file_that_figures_writes(
    visit: Opener, folder: Path, tmp_path: Path
) -> None:
    page = visit("claims")
    assert page.locator("figure > a[download]").count() == page.locator("figure").count()
    with page.expect_download() as saving:
        page.locator("figure > a[download]").first.click()
    subprocess.check_output([PROGRAM, "report", folder, "--figures", tmp_path])
    saved, written = (
        ElementTree.canonicalize(from_file=path)
        for path in (saving.value.path(), tmp_path / saving.value.suggested_filename)
    )
    assert saved == written


def test_the_saved_experiment_and_the_commands_make_the_page_again(
    visit: Opener, tmp_path: Path
) -> None:
    page = visit("searches")
    with page.expect_download() as saving:
        page.locator(".file > a[download]").click()
    saving.value.save_as(tmp_path / saving.value.suggested_filename)
    commands = page.locator("#again pre.command").inner_text()
    path = {"PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.check_output(["sh", "-ec", commands], cwd=tmp_path, env=os.environ | path)
    [again] = tmp_path.glob("*.html")
    tables = re.compile(r"<table.*?</table>", re.DOTALL)
    first = Path(page.url.removeprefix("file://")).read_text()
    assert tables.findall(again.read_text()) == tables.findall(first) != []


def test_links_stay_on_the_page_in_the_frame_of_a_notebook(
    browser: Browser, made: dict[str, Made], tmp_path: Path
) -> None:
    # As `Results._repr_html_` frames it.
    source = made["claims"].path.read_text().replace("<head>", '<head><base href="about:srcdoc">')
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f'<iframe sandbox srcdoc="{html.escape(source)}"></iframe>')
    page = browser.new_page(offline=True)
    page.goto(notebook.as_uri())
    frame = page.frame_locator("iframe")
    frame.locator("nav a:text-is('Claims')").click()
    assert frame.locator("#claims:target").is_visible()
    page.close()
