"""The keys of a language's record, and what holds where a record is silent. docs/languages.md has each."""

from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from comealps_datasets.languages.word_lists import Forms, Patterns, WordClass, WordList, Words

# The lists that the head rules and the agreement schemes read. Our records explain each where they give it.
HeadList = Literal[
    "acronyms", "acronyms_before_nouns", "adjective_endings", "adjectives", "adverbs", "before_attributes",
    "clause_words", "closers", "conjunctions", "days", "definite_articles", "degree_words", "demonstratives",
    "determiner_pronouns", "determiners", "first_names", "fixed_pairs", "genitive_markers", "genitives",
    "gerunds", "indefinite_articles", "inflected", "months", "name_adjectives", "name_nouns",
    "name_particles", "nouns", "openers", "participles", "particles", "partitives", "place_adjectives",
    "plural_endings", "plurals", "predeterminers", "prepositions", "pronoun_demonstratives", "pronouns",
    "relatives", "titles", "trailers",
]  # fmt: skip
AgreementList = Literal[
    "additive_conjunctions", "agent_suffixes", "agreeing_words", "also_personal", "around_participles",
    "before_infinitives", "before_vowels", "clause_openers", "clefts", "clitic_sources", "complementisers",
    "eliding_words", "epicene_nouns", "existential_verbs", "expletive_sources", "expletives",
    "feminine_suffixes", "gendered_forms", "gendered_pronouns", "genderless_objects", "genderless_sources",
    "genitive_suffixes", "impersonal_verbs", "impersonal_words", "infinitives", "inflected", "linking_verbs",
    "masculine_adjectives", "name_adjectives", "neuter_adjectives", "nominative_openers",
    "nominative_pronouns", "non_expletive_sources", "oblique_forms", "opening_clitics", "participles_f_pl",
    "participles_f_sg", "participles_m_pl", "participles_m_sg", "perfect_auxiliaries", "plural_nouns",
    "plural_pronouns", "plural_suffixes", "plural_verbs", "polite_pronouns", "possessive_sources",
    "predicate_openers", "preverbal", "relatives", "singular_determiners", "stressed_masculines",
    "subject_sources", "subordinators", "unchanged_plurals", "uninflected_determiners", "vowel_initial",
    "weak_suffixes",
]  # fmt: skip
AgreementTable = Literal[
    "pronouns", "by_source", "determiners", "adjectives", "prepositions", "words", "endings", "nouns",
    "paradigms",
]  # fmt: skip
Name = TypeVar("Name", bound=str)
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


class Strategy(Table, Generic[Name]):
    lists: dict[Name, WordList] = {}

    def __getitem__(self, name: Name) -> Words:
        return self.lists.get(name, _NO_WORDS)

    def has(self, word: str, *names: Name) -> bool:
        return any(word in self[name] for name in names)


class Heads(Strategy[HeadList]):
    rule: Literal["word_order", "last_noun", "capitalised_noun", "after_openers"] = "word_order"
    direction: Literal["initial", "final", "unknown"] = "unknown"
    # A mention may be scored without its language, so these hold for all.
    enclitics: WordList = Words("的 们 們 等 たち の")


class Agreement(Strategy[AgreementList]):
    scheme: Literal["none", "gender_and_number", "gender_and_case", "inflected_nouns", "natural_gender"] = (
        "none"
    )
    is_source: bool = False
    tables: dict[AgreementTable, dict[str, WordList]] = {}
    declined_like: dict[str, WordList] = {}
    lexicon: Literal["wiktionary-de", "lexique", "opencorpora"] | None = None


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
    evaluation: Agreement = Agreement()  # more of it, which the fitted steps never see
    dropping: Dropping = Dropping()
    speech: Speech = Speech()
    models: Models = Models()


# The keys of format 2 that the analyser has made needless.
RETIRED = (
    *("adverbs", "bound_reflexives", "demonstrative_determiners", "indefinites", "names_with_articles"),
    *("object_pronouns", "possessive_clitics", "pronouns_for_any_person", "subject_pronouns"),
    *("dropping.hosts", "models.span_model", "models.span_schemes"),
)
