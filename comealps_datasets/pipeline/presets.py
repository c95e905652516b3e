"""The tools that a preset stands for in a language pair."""

from comealps_datasets.languages.record import Language
from comealps_datasets.models.catalogue import FAST, find_model, read_config
from comealps_datasets.models.store import ModelStore
from comealps_datasets.records.settings import PRESETS, Settings
from comealps_datasets.tools.aligners.registry import ALIGNERS
from comealps_datasets.tools.analyser import Analyser


def for_languages(settings: Settings, source: Language, target: Language) -> Settings:
    """The default model replaces a preset's for a language that it was not trained on."""
    preset, default, changes = PRESETS[settings.preset], Settings(), {}
    is_ours = settings.coreference[0].startswith("headword")
    if source.code != "en" and is_ours and settings.coreference == preset.get("coreference"):
        changes["coreference"] = default.coreference
    if settings.alignment_method == preset.get("alignment_method") == ("headword",):
        needed = {source.code, *[target.code] * (settings.method == "align")}
        if not needed <= {"en", *read_config(find_model(FAST)).link_languages}:
            changes["alignment_method"] = default.alignment_method
    return settings.model_copy(update=changes)


def analyser_for(settings: Settings, models: ModelStore) -> Analyser:
    """Unless one is named, the model of a `headword` aligner if it can parse, which saves an encoder."""
    spec = settings.alignment_method[0]
    if settings.analyser is None and ALIGNERS.name_of(spec) == "headword":
        name = spec.partition(":")[2] or FAST
        if read_config(find_model(name)).architecture.parser_width:
            return Analyser(name, models)
    return Analyser(settings.analyser, models)
