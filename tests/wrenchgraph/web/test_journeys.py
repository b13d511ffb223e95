"""Each user's way from an empty workspace to their answer, in real Chromium, against the real command."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from benchmarks.serving import serving
from tests.wrenchgraph.web import exports
from tests.wrenchgraph.web.tls_proxy import tls_proxy
from wrenchgraph import Plant

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 700}


@pytest.fixture
def begin(tmp_path, monkeypatch, request, visiting):
    """Serve an empty workspace, and give a page on it."""
    with ExitStack() as stack:

        def begin(store, viewport, password=None):
            monkeypatch.setenv("WRENCHGRAPH_HOME", str(tmp_path / "home"))
            if store == "neo4j":
                server = request.getfixturevalue("empty_neo4j")
                monkeypatch.setenv("NEO4J_URI", server.uri)
                monkeypatch.setenv("NEO4J_PASSWORD", server.password)
            monkeypatch.setenv("WRENCHGRAPH_PASSWORD", password or "")
            port = stack.enter_context(serving(*["--writable"] if password else []))
            address = (
                stack.enter_context(tls_proxy(port, tmp_path)) if password else f"http://127.0.0.1:{port}"
            )
            signed_in = password and {"username": "anyone", "password": password}
            options = {"viewport": viewport, "http_credentials": signed_in, "ignore_https_errors": True}
            page = stack.enter_context(visiting(address, **options))
            page.goto("/")
            return page

        yield begin


def press(page, name, role="button"):
    assert page.locator("html").evaluate("root => root.scrollWidth") == page.viewport_size["width"], page.url
    page.get_by_role(role, name=name, exact=True).first.click()


def search(page, text):
    page.get_by_label("Search everything").fill(text)
    page.keyboard.press("Enter")


def drop(page, name, content):
    page.get_by_label("Drop an export here").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


@pytest.mark.parametrize(
    ("store", "viewport", "password"),
    [("embedded", PHONE, "a long secret"), ("neo4j", DESKTOP, None)],
    ids=["phone behind a TLS proxy", "desktop on neo4j"],
)
def test_an_engineer_gets_from_an_export_to_a_confirmed_fix(begin, store, viewport, password):
    page = begin(store, viewport, password)
    drop(page, "export.csv", exports.orders())
    expect(page.get_by_role("row", name="Asset")).to_contain_text("PRESS-04")
    expect(page.get_by_role("heading", name="1 rejected row")).to_be_visible()
    page.get_by_label("Read Zz as").select_option("remedy")
    page.get_by_label("Count ZX as").select_option("preventive")
    press(page, "Apply corrections")
    expect(page.locator(".stats")).to_contain_text(re.compile(r"Failures\s*32\s*Planned work\s*8"))
    expect(page.get_by_text("8 (as you said)")).to_be_visible()
    press(page, "Load")
    expect(page.get_by_role("heading", level=1)).to_have_text("Watch list")
    expect(page.locator(".ranking strong")).to_have_count(4)

    search(page, "press7 belt slipping")
    expect(page.locator("#likely-failures strong").first).to_have_text("BELT")
    expect(page.locator("#fixes strong").first).to_have_text("tension belt")
    press(page, "It was something else", "link")
    page.get_by_label("Failure").fill("Worn pulley")
    page.get_by_label("What fixed it").fill("replace pulley")
    page.get_by_label("Work order").fill("WO-0001")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_have_text("WO-0001 is an order of PRESS-04, not of PRESS-07.")
    page.get_by_label("Work order").fill("WO-0100")
    press(page, "Save")
    press(page, "WO-0100", "link")
    expect(page.locator(".order")).to_contain_text(re.compile("Worn pulley.*confirmed.*replace pulley", re.S))

    press(page, "Worn pulley", "link")
    press(page, "Rename or merge", "link")
    page.get_by_label("New name").fill("belt")
    press(page, "Save")
    expect(page.locator("#work-orders")).to_contain_text("WO-0100")
    expect(page.get_by_role("heading", level=1)).to_contain_text("BELT")
    press(page, "Undo", "link")
    press(page, "Undo it")
    expect(page.locator("#loads tbody tr")).to_have_count(2)
    with Plant.open() as plant:
        assert plant.order("WO-0100")["failures"]["failure"].tolist() == ["Worn pulley"]


@pytest.mark.parametrize(("store", "viewport"), [("embedded", DESKTOP), ("neo4j", PHONE)])
def test_a_designer_gets_from_a_parts_list_to_a_recorded_choice(begin, store, viewport):
    page = begin(store, viewport)
    drop(page, "parts.csv", exports.PARTS)
    press(page, "Load")
    expect(page.locator("#review tbody tr").first).to_contain_text(re.compile("P-1.*fails", re.S))
    press(page, "P-1", "link")
    best = page.locator(".ranking strong").first
    material = best.inner_text()
    best.click()
    press(page, f"Choose {material}", "link")
    page.get_by_label("Reason").fill("EPDM swells in fuel")
    press(page, "Save")
    expect(page.locator(".verdict")).to_have_text(f"{material} was chosen: EPDM swells in fuel")
    press(page, "Review", "link")
    expect(page.locator("#review")).not_to_contain_text("fails")


def test_an_upload_shows_its_progress_and_can_be_tried_again_when_it_breaks(begin):
    page = begin("embedded", PHONE)
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")

    def connect(offline=False, upload=-1):
        line = {"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": upload}
        network.send("Network.emulateNetworkConditions", line)

    connect(upload=500_000)
    drop(page, "export.csv", exports.orders() + b"\n" * 900_000)
    expect(page.locator(".drop")).to_contain_text(re.compile(r"Sent 0\.[1-8] of 0\.9 MB"))
    connect(offline=True)
    expect(page.locator(".drop")).to_contain_text("The upload broke off")
    connect()
    press(page, "Read the files")
    expect(page.get_by_role("heading", level=1)).to_have_text("export.csv")
