"""The known corpora, and their files."""
