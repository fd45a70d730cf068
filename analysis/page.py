"""One HTML page that works offline, with its figures and tables beside it as files."""

import base64
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader

from analysis.figures.canvas import Picture, styled
from analysis.tables import Table

MANIFEST = ".written"  # the files of the last page, so that a new one can clear away just those
_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)


class Remark(NamedTuple):
    """A section of text alone."""

    name: str
    title: str
    note: str


class Animation(NamedTuple):
    """A section that shows a GIF."""

    name: str
    title: str
    note: str
    gif: bytes


Section = Table | Picture | Animation | Remark


def write_page(folder: Path, title: str, sections: Iterable[Section], **context: Any) -> Path:
    """Write index.html and each section's files, and return the page's path.

    `sections` may be a generator, so that each figure is drawn in the house style and then let go.
    """
    folder.mkdir(parents=True, exist_ok=True)
    shown = []
    written: set[str] = set()
    with styled():
        for section in sections:
            files = {f"{section.name}.{form}": content for form, content in _forms(section).items()}
            for name, content in files.items():
                (folder / name).write_bytes(content)
            written |= files.keys()
            # The page carries its pictures, so that it can be sent on alone.
            images = [
                f"data:image/{name[-3:]};base64,{base64.b64encode(files[name]).decode()}"
                for name in files
                if name.endswith(("png", "gif"))
            ]
            shown.append(
                {"section": section, "files": list(files), "images": images, "is_table": isinstance(section, Table)}
            )
    manifest = folder / MANIFEST
    page = folder / "index.html"
    if manifest.exists():
        for name in set(manifest.read_text().split()) - written:
            (folder / Path(name).name).unlink(missing_ok=True)
    manifest.write_text("\n".join(sorted(written)))
    page.write_text(_TEMPLATES.get_template("page.html").render(title=title, parts=shown, **context), "utf-8")
    return page


def _forms(section: Section) -> dict[str, bytes]:
    """The content of a section's files, by their endings."""
    if isinstance(section, Picture):
        return section.render()
    if isinstance(section, Table):
        return {
            "csv": section.as_csv().encode("utf-8-sig"),
            "md": section.as_markdown().encode(),
            "tex": section.as_latex().encode(),
        }
    return {"gif": section.gif} if isinstance(section, Animation) else {}
