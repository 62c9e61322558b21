"""Find each picture of a cell, and keep it in a form that every format takes."""

import base64
import hashlib
import re
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

from PIL import Image

from helpers.export import BuildError
from helpers.export.pandoc import parsed

MEDIA_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
}
PAGE_PIXELS = 630  # The width of the text on paper, at 96 to the inch.


def store_pictures(page: Any, attachments: dict[str, Any], folder: Path, scratch: Path) -> None:
    """Write them to `scratch`. One from the web becomes a link to it."""
    for image in page.find_all("img"):
        source = image.get("src", "")
        if re.match(r"(https?:)?//", source):
            text = escape(image.get("alt") or source)
            image.replace_with(parsed(f'<a href="{escape(source)}">{text}</a>'))
            continue
        content, suffix = in_usual_form(content_of(source, attachments, folder), source)
        image["src"] = hashlib.sha256(content).hexdigest()[:16] + suffix
        (scratch / image["src"]).write_bytes(content)
        keep_width(image)


def content_of(source: str, attachments: dict[str, Any], folder: Path) -> bytes:
    if source.startswith("data:"):
        kind, _, data = source.partition(",")
        return base64.b64decode(data) if kind.endswith("base64") else unquote_to_bytes(data)
    if source.startswith("attachment:"):
        name = source.removeprefix("attachment:")
        if not (bundle := attachments.get(unquote(name)) or attachments.get(name)):
            raise BuildError(f"the pasted picture {unquote(name)} is lost. Paste it in again.")
        data = next(iter(bundle.values()))
        return data.encode() if data.lstrip().startswith("<") else base64.b64decode(data)
    if not (path := folder / unquote(source)).is_file():
        raise BuildError(f"the picture {unquote(source)} is not there. Mend the link.")
    return path.read_bytes()


def in_usual_form(content: bytes, source: str) -> tuple[bytes, str]:
    """With the suffix that its content calls for, whatever its name says."""
    if b"<svg" in content[:2000]:
        return content, ".svg"
    try:
        picture = Image.open(BytesIO(content))
        picture.load()
    except OSError:
        raise BuildError(f"{source[:60]} is no readable picture. Save it as PNG or JPEG.") from None
    if (suffix := f".{picture.format}".lower()) in MEDIA_TYPES:
        return content, suffix
    picture.convert("RGBA").save(file := BytesIO(), "png")
    return file.getvalue(), ".png"


def keep_width(image: Any) -> None:
    """As an attribute, which pandoc reads, and no wider than the page."""
    styled = re.search(r"(?<![-\w])width:\s*([\d.]+(px|%))", image.attrs.pop("style", ""))
    width = (styled[1] if styled else image.get("width", "")).removesuffix("px")
    if width:
        too_wide = re.fullmatch(r"[\d.]+", width) and float(width) > PAGE_PIXELS
        image["width"] = "100%" if too_wide else width
        image.attrs.pop("height", None)
