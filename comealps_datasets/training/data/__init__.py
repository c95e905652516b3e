"""What a recipe learns from."""
