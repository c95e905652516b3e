"""The files of WMT24++: WMT24's English in 55 translations (Deutsch and others)."""

from comealps_datasets.corpus.downloads.files import Download

_HUB = "https://huggingface.co/datasets/google/wmt24pp/resolve/fd7405c06494bc66a57b25f55d217a72f96e60dc"
# The digests are of copies, whose bytes may not be the Hub's. So they cover the fields that are read.
_FIELDS = ("domain", "document_id", "is_bad_source", "source", "target")
_SHA256 = {
    "ar_EG": "aae557b755c64318a933bdde5c3e519e814dad07acae9762d046f1a7ef279e14",
    "ar_SA": "e585ab9bd47cc6c55c6c95399df38bd9d40b9f39a60d64c284d065cc1df3f989",
    "bg_BG": "6da1b62a671d89d7c8f545ad73802b89eb73c886b98a27eb7f7cf17f16f56d47",
    "bn_IN": "5614c065c8b7459bacfd98fa2260369ce0177864a4b2f8e405fc6ca15bc51547",
    "ca_ES": "ce2dc3422c12b11e642f745ae12a2aca294bb7f6ea02e7857c08cca5635c5dbc",
    "cs_CZ": "38ca8e3c9140310e30d41620bcb804b92dcaa51c637977863d9fece528ab0a26",
    "da_DK": "239858a2339d9ff7d0d38326f74ea3036240860aad6dc50523ff4835efae66e5",
    "de_DE": "f75f374f1ff93010886765fb0727c640ffe7034214e6f8710060bc93f61b3cb9",
    "el_GR": "abc834d1ee807744814af1dba19fc558f942836d4e18a63cb70d620697edeb32",
    "es_MX": "bdc6c26dfa36c8c35442aa7296b53e52c74a7a37ea0f92a210c7aa1ef8427d47",
    "et_EE": "809ea25f953c7fcbef754120a876bae736b40efe6d62ef04d2217e96224aa4a9",
    "fa_IR": "b0aa9fd17aebe8b5c3ed115a6c8526426a1422b8c0a93659f3220e160e3c18f0",
    "fi_FI": "9975bf10eebd7a6e6deeec65b1d029f6c8d09eaee20e1b37a7fc9ccb7937dfb8",
    "fil_PH": "c589a37aafba042c073911d3ef71801bcaaaf34c937b13deb61199c9d42fbc7e",
    "fr_CA": "8a44c24a1abe75497c94f11aeda4b0d5adec8b1ae5f8cbad3d617fbcafaaa581",
    "fr_FR": "5f974b87626975e2b3588fbe84e0784e25635d0d5bf6dfff04820a46a7648456",
    "gu_IN": "dfce15b50d06b4bac22df25d9ff473de3c33f65fcb860733f300e13d322b8be8",
    "he_IL": "0e64c23f52be2079d3435438222c56d1de3ccceab6717ebf836eaeadabac47e0",
    "hi_IN": "9d30128580e5437ad50bf504037f11885dd38bc3b5b34cf8bbb90069972f2d72",
    "hr_HR": "ccaddcfc13d49924b2c8b6c611c6c9dbc311ea408714129d8811a72078bc9763",
    "hu_HU": "a4b30ecf4ee058d801f0909873e9691a12e7722d201ebec56b50955672abaa92",
    "id_ID": "088db413a5bd942c811dd254bd72b96f950a46b3db8db7382b266188481d3850",
    "is_IS": "27a4c2736b5468ce9c515f85833c83c5f46e46da5f354a71daff85bc6c6739db",
    "it_IT": "b94d0a12beca8b6a00f5a0093cb9c19427d5a217465a6c49d9f26f2fa5047923",
    "ja_JP": "d684f53fbf06dcaee5e89a97e2e04add59a747bc824f38207bfeb475d296bab0",
    "kn_IN": "1a4ee5b11e5fb636ae558558340ecbe38efe1e4b9b96d2de317d13219be97ec1",
    "ko_KR": "25a5ea4b12668f37a5d9c37c8fd25f47a447e6feb51f1e5edfdaa81f66413849",
    "lt_LT": "44b5efc5a6548c50e686b4894d850b76f64b89e45089d65612c91cc514b2e60e",
    "lv_LV": "5775e2d7c321949c1189f2e62c2e9458b06f07d83540cd0d09705b1fa9b85675",
    "ml_IN": "831c1fc929a0808eb00b558cec3bb6fc76de2e224396a58cc1ea6abcd5151d5c",
    "mr_IN": "15aef048d02df7ddfa06714199fe2777febd77a34119d50ee0e2192e2ce8f1cd",
    "nl_NL": "50bfd435e91e919e653d25ec87f2116338783462bd6dfdf9ce4913cdf077aca4",
    "no_NO": "354e7185e9cc8562912f75282ade5f1703ae0c38c666c299b7439004256fe45a",
    "pa_IN": "78833ceff1be1183c895ac77c1e52e49d705b9b0c5bb3a2cf3ef9936cca12ba8",
    "pl_PL": "bd058cc68877929d176a75e0ffb16ac856deec5f11e2ff05ea81fc6ea42a8e21",
    "pt_BR": "0036d8142d0a4cfda231899ad52cc18e29ec1cc65fbf69e43cbde002bd0ffa3a",
    "pt_PT": "eac8236eb5750d9599aca21a79a795fa493ed2103f719a734f7c21527e834ad5",
    "ro_RO": "87b2fe5a698e2363a6226132f688410a716aa6bc0816b8b3f7d416f3bc75fd0b",
    "ru_RU": "6dbd1555aabfd48c197c8e3e5f44d6f49fc2a02d7166ad1980e85eb28c61e25f",
    "sk_SK": "5cdf5145cf1b6b8f5a59aa9683752461fdbfa0806a8e932fa558000878a7ed83",
    "sl_SI": "51c6a7ecc9c4eefd14cdd7c16b4b27691c94a632f10b45ee0deee26853cc55e5",
    "sr_RS": "5f0b71313b6eb6285127851a9f59d8dc2278a5ef3a11056a6aa0f7b1a21f6ec9",
    "sv_SE": "76056ce7364028b40a496e7ceae256fd006f1e08aef50f5bb6872f52c5590d1d",
    "sw_KE": "2804ff163062d58021de36a672a4cf60339d584512c48a7d6f4d509e6f2dd7fa",
    "sw_TZ": "ceb36a0a02baec188a9aafbb4e203a5c87b87d8777e91ceddc06452cf0045f06",
    "ta_IN": "2b2fd586a890233589607f665ae84dc751880209a901033c4f682aa6692fce1a",
    "te_IN": "51b51cf9c710f9a28083ca85e91580711e361fe1f412f61c2adf37c588df21cb",
    "th_TH": "57eb40f41e034c17aa82b0afdc622e444f436f2d3193eb06392330a39692d8a2",
    "tr_TR": "f482c0bb15a7ca09cccaf69a433aa2b0f2b645a64e62eaf4f382db9e3f0ca2d5",
    "uk_UA": "a3eb642aa120ec47f79ed543ec8feac439ee288a877a3aad840e2c252a1604b0",
    "ur_PK": "d6d3215242345dc6f4f25b6b507cf70e976596e550c93c98c84c83f80608b192",
    "vi_VN": "fb11e2a104583f8dacbbe02a0a51c1855bee763de81c0be64698d45990f1b131",
    "zh_CN": "95f7e29ff03a34d41d782dc44dbbe63eb564fa01151f4c4b8e9f9e1e1ae27e2a",
    "zh_TW": "7050f6265a90fefc056611a436380d56df1559d7672efccdec17ffe7f6ea9b67",
    "zu_ZA": "b446d2066b55250c13ef55b3e2738e8212414a1a117467bb3a557b901cbf2a06",
}
_SECOND_REGIONS = ("ar_EG", "fr_CA", "pt_PT", "sw_TZ", "zh_TW")

FILES = {
    locale: Download(f"wmt24pp/en-{locale}.jsonl", f"{_HUB}/en-{locale}.jsonl", sha256, _FIELDS)
    for locale, sha256 in _SHA256.items()
}


def short_name(locale: str) -> str:
    """The bare language, unless another region of it has that name."""
    return locale if locale in _SECOND_REGIONS else locale.partition("_")[0]
