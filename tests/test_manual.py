"""The manual's contents list every page, and all that its pages point to is there."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SUMMARY = ROOT / "docs/SUMMARY.md"
EXAMPLES = sorted(shot.with_name("README.md") for shot in ROOT.glob("examples/*/shot.toml"))
PAGES = [ROOT / "README.md", ROOT / "tests/maya-host/README.md", *EXAMPLES]
PAGES += sorted(set(ROOT.glob("docs/**/*.md")) - {SUMMARY})


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text("utf-8"))


def links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each relative link."""
    found = re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def anchors(page: Path) -> set[str]:
    """As mdBook and repository hosts both make them. A repeated heading is numbered from 1."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    names = [re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings]
    return {*names, *(f"{name}-{at}" for name in names for at in range(1, names.count(name)))}


def broken(page: Path) -> list[str]:
    wrong = [
        f"{file.name}#{anchor}".rstrip("#")
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    code = re.findall(r"`(?:crates/)?(polloi-\w+/[\w./-]*)`", prose(page))
    return wrong + [path for path in code if not (ROOT / "crates" / path).exists()]


def test_the_contents_list_every_page_once():
    assert sorted(file for file, _ in links(SUMMARY)) == sorted(PAGES)


def test_every_link_anchor_and_path_of_code_leads_somewhere():
    assert {page.relative_to(ROOT).as_posix(): own for page in PAGES if (own := broken(page))} == {}


def test_the_gallery_shows_every_example_and_no_picture_is_unused():
    shown = {file for file, _ in links(ROOT / "docs/gallery.md")}
    pictures = {ROOT / f"docs/images/gallery/{page.parent.name}.jpg" for page in EXAMPLES}
    assert {*EXAMPLES, *pictures} - shown == set()
    used = {file for page in PAGES for file, _ in links(page)}
    assert set(ROOT.glob("docs/images/**/*.*")) - used == set()


@pytest.mark.parametrize(
    "text, wrong",
    [
        ("[a](#one-two) [b](page.md#one-two-1) [c](https://example.org/a#b)", []),
        ("[a](other.md) [b](#one-two-2)", ["other.md", "page.md#one-two-2"]),
        ("```sh\n# Three [a](other.md)\n```\n[b](#three)", ["page.md#three"]),
        ("`polloi-nav/src/lib.rs` `polloi-nav/src/none.rs`", ["polloi-nav/src/none.rs"]),
    ],
)
def test_what_is_broken_is_found(tmp_path, text, wrong):
    (page := tmp_path / "page.md").write_text(f"# One, `two`\n## One two\n{text}\n")
    assert broken(page) == wrong
