"""Sentences, words and heads, by the rules that a language's record names."""
