"""Rules that find the head of a noun phrase without a parser. A language's record names one, with its lists.

They follow Universal Dependencies: the first conjunct, the last noun of a compound, and the first
word of a person's name, which is its title if it has one (as in CorefUD 1.3).
"""
