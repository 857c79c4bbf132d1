"""Every explorer answers the keyboard in Chromium: stored on the site, and live in JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from cs_literate import widgets
from website.build import SITE
from website.execute import ROOT

PAGES = sorted(
    p.relative_to(SITE).as_posix()
    for p in SITE.rglob("*.html")
    if b'class="explorer' in p.read_bytes()
)
FAILING = """
from cs_literate.explorers.explorer import Control, Explorer
Explorer("", lambda ax, d: str(1 / d), ["A plot."], {"d": Control("d", [1, 0], 1)})
"""


def pictures(explorer):
    return explorer.locator("img").evaluate_all("all => all.map(image => image.src)")


def keep_picture(element, name):
    if folder := os.environ.get("SCREENSHOTS"):
        element.screenshot(path=Path(folder, f"{name}.png"))


def test_every_explorer_is_on_the_site():
    site = "".join((SITE / name).read_text("utf-8") for name in PAGES)
    assert [n for n in widgets.__all__ if f'="{getattr(widgets, n)().title}"' not in site] == []


@pytest.mark.parametrize("name", PAGES)
def test_each_step_of_a_stored_slider_changes_the_picture(page, base, name):
    page.set_viewport_size({"width": 375, "height": 740})
    page.goto(base + name)
    explorer = page.locator("figure.explorer")
    opening, sliders = pictures(explorer), explorer.get_by_role("slider").all()
    assert sliders
    for slider in sliders:
        start, last = int(slider.input_value()), int(slider.get_attribute("max"))
        slider.press("Home")
        seen = [pictures(explorer)]
        for _ in range(last):
            slider.press("ArrowRight")
            seen.append(pictures(explorer))
        assert len(set(map(tuple, seen))) == last + 1 and seen[start] == opening
        expect(slider.locator("+ span")).to_have_text(slider.get_attribute("aria-valuetext"))
        slider.fill(str(start))
    for menu in explorer.get_by_role("combobox").all():
        start, seen = menu.input_value(), []
        for option in menu.locator("option").all_inner_texts():
            menu.select_option(option)
            seen.append(tuple(pictures(explorer)))
        menu.select_option(start)
        assert len(set(seen)) == len(seen) and pictures(explorer) == opening
    assert all(image.bounding_box()["width"] > 300 for image in explorer.locator("img").all())
    keep_picture(explorer, f"explorer-{Path(name).stem}")


@pytest.fixture
def lab(tmp_path):
    "The address of a private JupyterLab, open at a notebook that calls every explorer."
    cells = ["from cs_literate import widgets", *(f"widgets.{n}()" for n in widgets.__all__)]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in [*cells, FAILING]])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "all.ipynb")
    folders = ["JUPYTER_RUNTIME", "JUPYTER_CONFIG", "JUPYTER_DATA"]
    env = {f"{name}_DIR": str(tmp_path / name) for name in folders}
    env |= {"PYTHONPATH": str(ROOT), "JUPYTER_TOKEN": secrets.token_hex()}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += [  # each of these would otherwise ask the internet
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | env) as server:
        try:
            while not list(tmp_path.glob("*/jpserver-*-open.html")):  # written once it listens
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            info = json.loads(next(tmp_path.glob("*/jpserver-*.json")).read_text())
            yield f"{info['url']}lab/tree/all.ipynb?token={info['token']}"
        finally:
            server.terminate()


def test_each_live_explorer_responds_in_jupyterlab(page, lab):
    patient = {"timeout": 180_000}  # the solvers may need compiling
    page.set_viewport_size({"width": 1200, "height": 6400})  # cells out of view are not drawn
    page.goto(lab)
    expect(page.get_by_text("| Idle")).to_be_visible(**patient)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
    boxes = page.locator(".widget-vbox")
    expect(boxes).to_have_count(len(widgets.__all__) + 1, **patient)
    *explorers, failing = boxes.all()
    for explorer in explorers:
        before = explorer.get_by_role("status").inner_text(), pictures(explorer)
        explorer.get_by_role("slider").first.press("ArrowRight")
        expect(explorer.get_by_role("status")).not_to_have_text(before[0], **patient)
        expect(explorer.get_by_role("status")).not_to_have_text("Working…", **patient)
        assert len(pictures(explorer)) == len(before[1]) >= 2 and pictures(explorer) != before[1]
    failing.get_by_role("slider").press("ArrowRight")
    expect(failing.get_by_role("alert")).to_contain_text("division by zero", **patient)
    keep_picture(page, "jupyterlab")
