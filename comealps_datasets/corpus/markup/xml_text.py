"""What the readers of XML share."""

import re
from pathlib import Path

from lxml import etree

from comealps_datasets.records.errors import InputError

SPACES = re.compile(r"[ \t\r\n]+")  # XML's own white space; a no-break space is text


def parse_xml(text: str, path: Path, *, remove_comments: bool = False) -> etree._Element:
    """The root of `text`, which was read from `path`. No entity is expanded, and nothing is fetched."""
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=remove_comments
    )
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {error.msg}") from None
