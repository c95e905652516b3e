"""Sentences, words, speakers, morphology and heads, by a language's record."""
