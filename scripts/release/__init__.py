"""The shipped annotations, and the README's picture."""
