"""What a page says, whatever the frame around it."""

import re
from html.parser import HTMLParser


class Page(HTMLParser):
    """A picture, such as a die, reads as its label."""

    def __init__(self, path):
        super().__init__()
        self.links, self.paragraphs, self.rows = [], [], []
        self.pieces, self.starts, self.pictures = [], {}, []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = self.since(0)

    def since(self, start):
        return " ".join("".join(self.pieces[start:]).split())

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self.starts[tag] = len(self.pieces)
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


def sayings(paragraphs):
    """The studies' pages begin each paragraph that is to be compared with "Says"."""
    return [paragraph for paragraph in paragraphs if paragraph.startswith("Says ")]
