"""One HTML page that works offline, with its figures and tables beside it as files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from analysis.figures.canvas import Picture, styled
from analysis.tables import Table

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)


def write_page(folder: Path, title: str, sections: Iterable[Table | Picture], **context: Any) -> Path:
    """`sections` may be a generator, so that each figure is drawn in the house style and then let go."""
    folder.mkdir(parents=True, exist_ok=True)
    shown = []
    with styled():
        for section in sections:
            if isinstance(section, Picture):
                section.save(folder)
                section.figure.clear()
            shown.append((type(section).__name__, section))
    page = folder / "index.html"
    page.write_text(_TEMPLATES.get_template("page.html").render(title=title, sections=shown, **context), "utf-8")
    return page
