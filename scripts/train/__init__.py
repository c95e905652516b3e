"""What comes before and after `comealps train`."""
