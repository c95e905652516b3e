"""The keys of a language's record, and their defaults. docs/languages.md has each."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, StringConstraints

from comealps_datasets.languages.word_lists import Forms, Paradigms, Patterns, WordClass, WordList, Words

# The lists that the head rules read. Our records explain each where they give it.
HeadList = Literal[
    "acronyms", "acronyms_before_nouns", "adjective_endings", "adjectives", "adverbs", "before_attributes",
    "clause_words", "closers", "conjunctions", "days", "definite_articles", "degree_words", "demonstratives",
    "determiner_pronouns", "determiners", "first_names", "fixed_pairs", "genitive_markers", "genitives",
    "gerunds", "indefinite_articles", "inflected", "months", "name_adjectives", "name_nouns",
    "name_particles", "nouns", "openers", "participles", "particles", "partitives", "place_adjectives",
    "plural_endings", "plurals", "predeterminers", "prepositions", "pronoun_demonstratives", "pronouns",
    "relatives", "titles", "trailers",
]  # fmt: skip
# `m`, `f` and `n` are singulars; `sg` and `pl` have any gender.
ClassNames = Annotated[str, StringConstraints(pattern=r"^(none|(([mfn](\.(sg|pl))?|sg|pl)( +|$))+)$")]
Function = Literal["subject", "object", "governed", "possessive", "dat", "loc", "ins", "any"]
_NO_WORDS = Words()


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class WordRules(Table):
    cutter: Literal["icu", "jieba"] = "icu"
    one_word: Patterns = ()
    inner_words: Patterns = ()
    unbroken: WordList = _NO_WORDS
    beside_names: WordList = _NO_WORDS


class SentenceRules(Table):
    # Names keep their English titles in languages that have no lists.
    titles: WordList = Words("Mr Mrs Ms Dr Prof St")
    abbreviations: WordList = Words("Jr Inc")
    before_numbers: WordList = Words("No no Art")
    ordinals_take_a_stop: bool = False
    opening_quotes: WordList = _NO_WORDS
    continuers: WordList = Words("/,/ ， 、 と")


class Heads(Table):
    rule: Literal["word_order", "last_noun", "capitalised_noun", "after_openers"] = "word_order"
    direction: Literal["initial", "final", "unknown"] = "unknown"
    # A mention may be scored without its language, so these hold for all.
    enclitics: WordList = Words("的 们 們 等 たち の")
    lists: dict[HeadList, WordList] = {}

    def __getitem__(self, name: HeadList) -> Words:
        return self.lists.get(name, _NO_WORDS)

    def has(self, word: str, *names: HeadList) -> bool:
        return any(word in self[name] for name in names)


class Agreement(Table):
    pronouns: dict[ClassNames, WordList] = {}
    nouns: dict[ClassNames, WordList] = {}
    determiners: dict[ClassNames, WordList] = {}
    male_nouns: WordList = _NO_WORDS
    verbs: dict[ClassNames, WordList] = {}
    also_takes: dict[ClassNames, ClassNames] = {}
    lexicon: Literal["wiktionary-de", "lexique", "opencorpora"] | None = None
    open: WordClass = Forms()
    expletives: WordClass = Forms()
    impersonal: WordList = _NO_WORDS
    impersonal_passive: WordList = _NO_WORDS
    perfect_auxiliaries: WordList = _NO_WORDS
    participle_objects: WordClass = Forms()
    paradigms: dict[Function, Paradigms] = {}
    fixed_after: WordClass = Forms()


class Models(Table):
    resolver: str = "headword-multi"
    pronoun_groups: tuple[WordClass, ...] = ()
    relatives: WordClass = Forms()
    relatives_after_prepositions: WordClass = Forms()


class Dropping(Table):
    roles: tuple[Literal["subject", "object", "possessive"], ...] = ("subject",)
    verb_final: bool = False
    attached: WordClass = Forms()
    set_phrases: WordClass = Forms()


class Speech(Table):
    speaker_pronouns: WordClass = Forms()
    after_plural_you: WordClass = Forms()
    reporting_verbs: WordClass = Forms()
    roles: WordClass = Forms()
    headings: WordClass = Forms()


class WordClasses(Table):
    """All that format 1 has. A form may be in several: French `le`, English `that`."""

    first_person: WordClass = Forms()
    second_person: WordClass = Forms()
    third_person: WordClass = Forms()
    other_pronouns: WordClass = Forms()
    articles: WordClass = Forms()
    adpositions: WordClass = Forms()
    conjunctions: WordClass = Forms()
    auxiliaries: WordClass = Forms()
    particles: WordClass = Forms()


class Record(WordClasses):
    coordinators: WordClass = Forms()
    possessives: WordClass = Forms()
    also_personal: WordClass = Forms()
    reflexives: WordClass = Forms()
    relatives: WordClass = Forms()
    also_demonstrative: WordClass = Forms()
    nouns_have_capitals: bool = False
    words: WordRules = WordRules()
    sentences: SentenceRules = SentenceRules()
    heads: Heads = Heads()
    agreement: Agreement = Agreement()
    dropping: Dropping = Dropping()
    speech: Speech = Speech()
    models: Models = Models()
