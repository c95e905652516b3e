import pytest

from comealps_datasets.corpus.parallel.reading import read_parallel


def texts(documents):
    return [(document.doc_id, document.source.segments, document.target.segments) for document in documents]


@pytest.fixture
def read(tmp_path):
    """Saves the files, source first, and gives what is read from them. A third holds the document ids."""

    def read(files, view=texts, **options):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        paths = [tmp_path / name for name in files]
        ids = paths.pop() if len(paths) == 3 else None
        return view(
            read_parallel(*paths, doc_ids=ids, **{"source_lang": "en", "target_lang": "de"} | options)
        )

    return read


@pytest.fixture
def pairs(read):
    """Like `read`, and gives each segment with its translation."""

    def view(documents):
        return [pair for d in documents for pair in zip(d.source.segments, d.target.segments, strict=True)]

    return lambda files, **options: read(files, view=view, **options)
