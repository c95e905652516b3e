"""IWSLT 2017: TED talks, from the WIT3 archives (Cettolo, Girardi and Federico)."""

from comealps_builders.base import CorpusBuilder

from comealps_datasets.corpus.downloads.files import Download, Member
from comealps_datasets.corpus.downloads.registry import CorpusConfig, Subset

_WIT3 = "https://raw.githubusercontent.com/hlt-mt/WIT3/e43615b79232e9cc0fccc76d90fd1c658146d29d/archive"
_HUB = "https://huggingface.co/datasets/IWSLT/iwslt2017/resolve/c18a4f81a47ae6fa079fe9d32db288ddde38451d/data"
# GitHub is known to hold only the training archives that sacreBLEU reads. IWSLT's Hub dataset has them all.
_TRAINING_ON_THE_HUB = ("en-ar", "en-ja", "en-ko")
_TEST, _TRAINING = "2017-01-ted-test", "2017-01-trnted"
_SHA256 = {
    (_TEST, "en-de"): "0c786a6905618af716da365592594473481ba9548a922506aaf6c17f1aee27e4",
    (_TEST, "de-en"): "b0034e3c957da26eaf3c573390c3fc669d509ea94c0b398889ad74bddadb4974",
    (_TEST, "en-fr"): "755b1061ff258686d8c906525dc75035304b292320d59e5a78802b2923c204ad",
    (_TEST, "fr-en"): "8393e55847ba750290180f1fb62684abb8c09b890c52d4ebc5c2376e8e722e93",
    (_TEST, "en-zh"): "f1416f28a569f646be16188d7394e783fb0c87d5489a4878c74a84b565b41cd5",
    (_TEST, "zh-en"): "73a7091216c328cca357644524efb35905f27482676ec5901797832764012a38",
}


def _file(release: str, subset: str, pair: str, lang: str) -> Member:
    remote, local = f"{release}/texts/{pair.replace('-', '/')}/{pair}", f"iwslt17/{release}/{pair}"
    name = f"{pair}/" + (
        f"train.tags.{pair}.{lang}" if subset == "train" else f"IWSLT17.TED.{subset}.{pair}.{lang}.xml"
    )
    path = f"iwslt17/{release}/{name}"
    if release == _TRAINING and pair in _TRAINING_ON_THE_HUB:
        return Member(path, Download(f"{local}.zip", f"{_HUB}/{remote}.zip"), name, f"{local}.tgz")
    return Member(path, Download(f"{local}.tgz", f"{_WIT3}/{remote}.tgz", _SHA256.get((release, pair))), name)


def _config(lang: str) -> CorpusConfig:
    pair = f"en-{lang}"
    # A test archive holds only its source side, so the translation is in the opposite direction's.
    test = [
        Subset(name, [_file(_TEST, name, pair, "en"), _file(_TEST, name, f"{lang}-en", lang)])
        for name in ("tst2016", "tst2017")
    ]
    train, *validation = [
        Subset(name, [_file(_TRAINING, name, pair, "en"), _file(_TRAINING, name, pair, lang)])
        for name in ("train", "dev2010", *(f"tst{year}" for year in range(2010, 2016)))
    ]
    return CorpusConfig(
        name=f"iwslt17-{pair}",
        corpus="iwslt17",
        source_lang="en",
        target_lang=lang,
        license="cc-by-nc-nd-3.0",
        subsets={"test": test, "validation": validation, "train": [train]},
        held_out=("test", "validation"),
        original_lang="en",
    )


class Iwslt17(CorpusBuilder):
    """TED talks: tst2016 and tst2017 as `test`, the earlier sets as `validation`, the rest as `train`."""

    CORPUS_CONFIGS = tuple(map(_config, ("fr", "de", "zh", "ar", "ja", "ko")))
