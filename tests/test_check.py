"""`Crowd.check`, and its page in a real browser."""

import base64
import json
import os
import re
import shutil
import subprocess
from urllib.parse import unquote

import polloi
import pytest

NAME = '<img src=x onerror="alert(1)">&amp; é'
#: Three pairs who overlap, each further from the camera.
POINTS = [(x, 0, z) for z in (0, 9, 30) for x in (0, 0.3)]

#: Run beside the page, in a frame of the same origin, since the page allows no script of its own.
PROBE = """<body><iframe src="faults.html" width="1200" height="900" onload="
  const page = this.contentDocument, all = own => [...page.querySelectorAll(own)];
  const colours = image => {
    const { naturalWidth: width, naturalHeight: height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    return new Set(new Uint32Array(canvas.getImageData(0, 0, width, height).data.buffer)).size;
  };
  document.body.textContent = btoa(encodeURIComponent(JSON.stringify({
    text: page.body.innerText,
    headings: all('article h3').map(own => own.innerText),
    colours: all('img').map(colours),
    rows: all('#rest tr').length,
    styled: getComputedStyle(all('main')[0]).display,
    fetched: this.contentWindow.performance.getEntriesByType('resource').length,
  })));
"></iframe></body>"""


@pytest.fixture(scope="module")
def crowd(tmp_path_factory) -> polloi.Crowd:
    shot = polloi.Shot(
        frames=(1, 4),
        agent_type=[polloi.AgentType(name="walker", avoid=False)],
        placement=[polloi.Placement(name=NAME, type="walker", points=POINTS)],
        camera=polloi.Camera(at=(0, 1, -10), look_at=(0, 1, 0)),
    )
    cache = tmp_path_factory.mktemp("check") / "crowd.polloi"
    with pytest.warns(polloi.InputWarning, match="on top of somebody"):
        polloi.simulate(shot, cache)
    return polloi.Crowd(cache)


def test_a_check_gives_its_faults_and_takes_limits(crowd, tmp_path):
    report = crowd.check(tmp_path / "faults.json", frames=(2, 3))
    assert not report.passes and str(report).startswith("3 faults in frames 2-3")
    assert [(own.agent, own.other) for own in report.faults] == [(0, 1), (2, 3), (4, 5)]
    assert report.faults[0].identity == f"{NAME}/0" and report.faults[0].frames == (2, 3)
    assert json.loads((tmp_path / "faults.json").read_text("utf-8")) == report.data
    (tmp_path / "limits.toml").write_text("overlap = 0.5\n")
    assert crowd.check(limits=tmp_path / "limits.toml").faults == []
    assert len(crowd.check(limits=tmp_path / "limits.toml", overlap=0.7, most=2).faults) == 2
    with pytest.raises(polloi.Error, match="did you mean `overlap`"):
        crowd.check(overlop=1)
    with pytest.raises(polloi.Error, match="`pop` cannot take 'a'"):
        crowd.check(pop="a")


def test_a_browser_shows_the_page_with_its_pictures_and_with_names_as_text(crowd, tmp_path):
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if not browser:
        pytest.skip("there is no chromium on PATH to open the page in")
    crowd.check(tmp_path / "faults.html", pictures=2)
    (tmp_path / "probe.html").write_text(PROBE)
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom
        --disable-background-networking --disable-component-update --allow-file-access-from-files"""
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile, probe = f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "probe.html").as_uri()
    command = [browser, *flags.split(), *as_root, profile, probe]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    told = re.search(r"<body>([\w+/=]+)</body>", done.stdout)
    assert told, done.stdout + done.stderr
    page = json.loads(unquote(base64.b64decode(told[1])))
    assert [own.split()[:2] for own in page["headings"]] == [["1.", "overlap"], ["2.", "overlap"]]
    assert len(page["colours"]) == 6 and min(page["colours"]) > 200
    assert f"{NAME}/0 is 0.60 of their radii from {NAME}/1" in page["text"]
    assert "the largest 3 are listed and the largest 2 have pictures" in page["text"]
    assert (page["rows"], page["styled"], page["fetched"]) == (2, "flex", 0)
