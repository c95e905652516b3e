"""The page: one file that holds its documents, style and script, and asks the network for nothing."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

import jinja2

from comealps_datasets.dataset.schema.features import Row, from_row, missing_columns, upgrade
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.records.document import Document
from comealps_datasets.records.errors import InputError
from comealps_datasets.system.output import write_files
from comealps_datasets.viewer.payload import payload

MAX_SEGMENTS = 50_000  # about 30 MB of page


def write_page(
    dataset: str | Path,
    config: str,
    output: str | Path,
    *,
    split: str = "test",
    subset: str | None = None,
    doc_ids: Collection[str] = (),
) -> tuple[int, bool]:
    """Write a split as one HTML file that shows its chains on both sides, and needs no network.

    Args:
        dataset: A folder, or a dataset on the Hub.
        config: The config to show.
        output: The file to write.
        split: The split to show.
        subset: Only the documents of this subset.
        doc_ids: Only these documents.

    Returns:
        How many documents the page has, and whether it was cut off after `MAX_SEGMENTS` segments.

    Example:
        >>> write_page("comealps", "demo-en-fr", "demo.html")
        (1, False)
    """
    documents = read_documents(dataset, config, split=split, subset=subset)
    shown, is_cut = _first_documents(d for d in documents if not doc_ids or d.doc_id in doc_ids)
    if not is_cut and (missing := set(doc_ids).difference(document.doc_id for document in shown)):
        raise InputError(
            f"{config}, split {split}, has no document {min(missing)!r}; check its doc_id column"
        )
    page = _render(shown, " · ".join(filter(None, [config, split, subset])), is_cut=is_cut)
    write_files({Path(output): [page]})
    return len(shown), is_cut


@dataclass(frozen=True, repr=False)
class Display:
    """A document that draws itself in a notebook."""

    document: Document

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and script apart from the notebook's, and from other displays.
        page = _render([self.document], self.document.doc_id, is_embedded=True)
        lines = sum(1 + len(segment) // 50 for segment in self.document.source.segments)
        style = f"width: 100%; height: {min(360 + 40 * lines, 680)}px; border: 0"
        frame = f'title="Coreference chains" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{escape(page)}"></iframe>'

    def __repr__(self) -> str:
        return f"<document {self.document.doc_id!r}, to be shown in a notebook>"


def show(row: Row | Document) -> Display:
    """Show a document and its chains in a notebook.

    Args:
        row: One whole row of a dataset that has its text.

    Returns:
        An object that the notebook draws, if it is a cell's last expression.

    Example:
        >>> show(load("demo-en-fr", "test")[0])
    """
    if isinstance(row, Document):
        return Display(row)
    if not isinstance(row, dict) or not isinstance(row.get("doc_id"), str) or missing_columns(row):
        raise InputError('`show` takes one whole row of a dataset of documents, such as dataset["test"][0]')
    if None in row["source"]:
        raise InputError(f"document {row['doc_id']!r} is stand-off and has no text; run `comealps get` first")
    return Display(from_row(upgrade(row)))


def _first_documents(documents: Iterable[Document]) -> tuple[list[Document], bool]:
    first: list[Document] = []
    segments = 0
    for document in documents:
        if segments >= MAX_SEGMENTS:
            return first, True
        first.append(document)
        segments += len(document.source.segments)
    return first, False


def _render(
    documents: Sequence[Document], title: str, *, is_cut: bool = False, is_embedded: bool = False
) -> str:
    return _template().render(payload=payload(documents), title=title, is_cut=is_cut, is_embedded=is_embedded)


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("comealps_datasets.viewer", "assets")
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.get_template("page.html.jinja")
