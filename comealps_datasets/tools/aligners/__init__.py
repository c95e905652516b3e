"""Word aligners, one file for each tool."""
