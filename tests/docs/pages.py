"""A page of the manual: its code blocks, its inline code and its links."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt


@dataclass
class Block:
    line: int
    language: str
    text: str
    comment: str  # the HTML comment straight above it


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.blocks: list[Block] = []
        self.inline_code: list[str] = []
        self.links: list[str] = []
        self.anchors: set[str] = set()
        tokens = MarkdownIt("commonmark").enable("table").parse(path.read_text(encoding="utf-8"))
        for previous, token in zip([None, *tokens], tokens):
            above = previous.type if previous else ""
            if token.type in ("fence", "code_block"):
                comment = " ".join(previous.content.split()[1:-1]) if above == "html_block" else ""
                self.blocks.append(Block(token.map[0] + 1, token.info, token.content, comment))
            parts = token.children or []
            self.inline_code += [part.content for part in parts if part.type == "code_inline"]
            self.links += [url for part in parts for url in map(part.attrGet, ("href", "src"))
                           if url]
            if above == "heading_open":
                self.add_anchor("".join(part.content for part in parts))

    def add_anchor(self, heading: str) -> None:
        """As GitHub does."""
        anchor = name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in self.anchors:
            repeats += 1
            anchor = f"{name}-{repeats}"
        self.anchors.add(anchor)

    def broken_links(self) -> list[str]:
        return [link for link in self.links if not self.resolves(link)]

    def resolves(self, link: str) -> bool:
        url = urlsplit(link)
        if url.scheme:
            return True
        target = self.path.parent / unquote(url.path) if url.path else self.path
        if not url.fragment:
            return target.exists()
        return target.is_file() and url.fragment in Page(target).anchors
