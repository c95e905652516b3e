"""The weights in steps/weights/."""
