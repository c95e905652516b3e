"""How much of a translation model's attention falls on coreference links."""
