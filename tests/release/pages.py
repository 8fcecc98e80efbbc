"""A site's addresses and what its pages say, whatever the frame around them."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    """A picture, such as a die, reads as its label."""

    def __init__(self, path):
        super().__init__()
        self.ids, self.headings, self.links, self.paragraphs, self.rows = set(), set(), [], [], []
        self.pieces, self.starts, self.pictures = [], {}, []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = self.since(0)

    def since(self, start):
        return " ".join("".join(self.pieces[start:]).split())

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self.starts[tag] = len(self.pieces)
        if "id" in given:
            self.ids.add(given["id"])
            if re.fullmatch("h[1-6]|section", tag):
                self.headings.add(given["id"])
        if tag == "a" and given.get("href"):
            self.links.append(given["href"])
        elif tag == "img":
            self.pictures.append(given.get("src"))
        elif tag == "tr":
            self.rows.append([])
        elif tag == "span" and given.get("role") == "img":
            self.pieces.append(" ".join(re.findall(r"\d+", given.get("aria-label", ""))))

    def handle_endtag(self, tag):
        if tag == "p":
            self.paragraphs.append(self.since(self.starts.get(tag, 0)))
        elif tag in ("td", "th"):
            self.rows[-1].append(self.since(self.starts[tag]))

    def handle_data(self, data):
        self.pieces.append(data)


def addresses(site):
    """Each page, PDF and schema, with the headings in it that the site's pages link to."""
    pages = {path.name: Page(path) for path in site.glob("*.html")}
    found = {path.name: set() for kind in ("html", "pdf") for path in site.glob(f"*.{kind}")}
    for name, page in pages.items():
        for link in map(urlsplit, page.links):
            target, anchor = unquote(link.path) or name, unquote(link.fragment)
            if not link.netloc and target in pages and anchor in pages[target].headings:
                found[target].add(anchor)
    return {name: sorted(found[name]) for name in sorted(found)} | {"rules.schema.json": []}


def missing(site, wanted):
    for name, anchors in wanted.items():
        if not (site / name).is_file():
            yield name
        elif anchors:
            yield from (f"{name}#{each}" for each in set(anchors) - Page(site / name).ids)
