"""What a row and a manifest hold, in every version, with their text and without."""
