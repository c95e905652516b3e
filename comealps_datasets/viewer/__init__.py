"""Documents and their chains as a web page, or in a notebook.

payload.py writes the documents as JSON, and assets/page.html.jinja joins it with the style and the script.
There is no build step. `python -m scripts.release.screenshot` renews the manual's picture.
"""
